#include "tmix/chain/model.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>

#include "tmix/base/error.hpp"

namespace tmix {

std::string word_name(const Word& word) { return fmt::format("{}", fmt::join(word, ",")); }

Word parse_word(std::string_view text, int sites, int values) {
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_any_of(","));
  if (std::ssize(parts) != sites) {
    throw InputError(fmt::format("'{}' has {} comma-separated values, but a state has {}", text,
                                 parts.size(), sites));
  }
  Word word;
  for (std::string& part : parts) {
    boost::trim(part);
    int value = 0;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), value);
    if (error != std::errc{} || end != part.data() + part.size() || value < 0 || value >= values) {
      throw InputError(fmt::format("'{}' is not a state: '{}' is not a whole number from 0 to {}",
                                   text, part, values - 1));
    }
    word.push_back(value);
  }
  return word;
}

}  // namespace tmix
