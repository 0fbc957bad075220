#include "arguments.hpp"

#include <fmt/format.h>

namespace tmix::cli {

const std::vector<std::string>& Arguments::all(const std::string& flag) const {
  if (!has(flag))
    throw InputError(fmt::format("--{} is missing, and {} needs it here", flag, model_));
  return given_.at(flag);
}

std::string Arguments::text(const std::string& flag, const char* fallback) const {
  if (!has(flag) && fallback != nullptr) return fallback;
  if (all(flag).size() > 1) throw InputError(fmt::format("--{} may be given only once", flag));
  return all(flag).front();
}

std::vector<Rational> Arguments::numbers(const std::string& flag, const char* fallback) const {
  const std::string list =
      !has(flag) && fallback != nullptr ? fallback : fmt::format("{}", fmt::join(all(flag), ","));
  return about(flag, [&] { return parse_list(list); });
}

std::optional<long> Arguments::integer(const std::string& flag, long least, long most) const {
  if (!has(flag)) return std::nullopt;
  const std::string given = text(flag);
  return about(flag, [&] { return whole(parse_rational(given), least, most); });
}

}  // namespace tmix::cli
