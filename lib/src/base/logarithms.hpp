#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "tmix/base/wide.hpp"

namespace tmix {

/// ln(eᵃ + eᵇ). Either may be −∞.
inline double log_sum(double a, double b) {
  const auto [low, high] = std::minmax(a, b);
  return low == -HUGE_VAL ? high : high + std::log1p(std::exp(low - high));
}

/// ln |Γ(x)|. Unlike std::lgamma it writes no global, so threads may share it.
inline double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

/// For sums of logarithms that must be right to the last bit of a double.
inline long double to_long_double(const Wide& x) { return mpfr_get_ld(x.get(), MPFR_RNDN); }

/// ln k! for k = 0, …, most.
inline std::vector<long double> log_factorials(int most) {
  std::vector<long double> logs{0};
  Wide sum = 0;
  for (int k = 1; k <= most; ++k) logs.push_back(to_long_double(sum += log(Wide(k))));
  return logs;
}

}  // namespace tmix
