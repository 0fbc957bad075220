#pragma once

#include <optional>

#include "tmix/base/wide.hpp"

namespace tmix {

/// A computed number with what is known of it: the truth is within `error` of `value`.
struct Estimate {
  Wide value;
  /// Infinite when nothing is known.
  Wide error;
  /// Present when the number was computed in fractions.
  std::optional<Rational> exact = std::nullopt;

  static Estimate of(const Rational& exact);
  static Estimate relative(const Wide& value, double relative_error);
  static Estimate unknown();

  /// The significant digits that are right to within one unit of the last, at most 17. With 0,
  /// only the bound |truth| ≤ |value| + error may be shown.
  int digits() const;
};

inline double to_double(const Estimate& estimate) { return to_double(estimate.value); }

}  // namespace tmix
