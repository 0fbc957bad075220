#pragma once

#include <fmt/core.h>

#include <string_view>

#include "tmix/base/error.hpp"

namespace tmix {

/// `count`, if it is a possible number of colours or clusters. `what` names the parameter.
inline int checked_value_count(int count, std::string_view what) {
  constexpr int most = 1'000'000;
  if (count < 1) throw InputError(fmt::format("{} must be at least 1, not {}", what, count));
  if (count > most) throw LimitError(fmt::format("{} is {}; the limit is {}", what, count, most));
  return count;
}

}  // namespace tmix
