#include "tmix/chain/partition.hpp"

#include <algorithm>

namespace tmix {

Word relabeled(Word word) {
  thread_local std::vector<int> seen;
  seen.clear();
  for (int& value : word) {
    const auto label = std::ranges::find(seen, value) - seen.begin();
    if (label == std::ssize(seen)) seen.push_back(value);
    value = static_cast<int>(label);
  }
  return word;
}

bool opens_in_order(const Word& word, int site) {
  const auto before = word.begin() + site;
  return word[site] == 0 || std::find(word.begin(), before, word[site] - 1) != before;
}

Integer labellings(const Word& word, int values) {
  Integer count = 1;
  for (int used = std::ranges::max(word); used >= 0; --used) count *= values - used;
  return count;
}

}  // namespace tmix
