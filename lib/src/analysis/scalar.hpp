#pragma once

#include <cmath>
#include <type_traits>

#include "tmix/analysis/matrix_types.hpp"

// What the algorithms need to know of double, Wide and Rational in order to be written once.

namespace tmix {

using std::abs, std::exp, std::expm1, std::isfinite, std::log, std::log1p, std::sqrt;

template <class S>
inline constexpr bool is_double = std::is_same_v<S, double>;
template <class S>
inline constexpr bool is_exact = std::is_same_v<S, Rational>;

/// The unit roundoff of a double.
inline constexpr double unit = 0x1p-53;
/// Stored for a positive probability that is too small for a double.
inline constexpr double stand_in = 1e-300;

template <class S>
S roundoff() {
  if constexpr (std::is_same_v<S, Wide>) return ldexp(Wide(1), -WidePrecision::bits());
  return is_double<S> ? unit : 0;
}

template <class S>
double scalar_bytes() {
  if constexpr (std::is_same_v<S, Wide>) {
    const long bits = WidePrecision::bits();
    return sizeof(Wide) + (bits > WidePrecision::standard ? static_cast<double>(bits) / 8 + 16 : 0);
  }
  return is_double<S> ? sizeof(double) : 128;
}

template <class To, class From>
To convert(const From& value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (is_double<To> && std::is_same_v<From, Integer>) {
    return value.get_d();
  } else if constexpr (is_double<To>) {
    return to_double(value);
  } else {
    return To(value);
  }
}

/// The matrix with the same pattern and `function` of each entry.
template <class To, class From>
Sparse<To> map_entries(const Sparse<From>& matrix, const auto& function) {
  Sparse<To> result(matrix.rows(), matrix.cols());
  result.resizeNonZeros(matrix.nonZeros());
  std::copy_n(matrix.outerIndexPtr(), matrix.rows() + 1, result.outerIndexPtr());
  std::copy_n(matrix.innerIndexPtr(), matrix.nonZeros(), result.innerIndexPtr());
  std::transform(matrix.valuePtr(), matrix.valuePtr() + matrix.nonZeros(), result.valuePtr(),
                 function);
  return result;
}

/// In doubles, with stand-ins for the entries that would underflow.
template <class From>
Sparse<double> round_entries(const Sparse<From>& matrix) {
  return map_entries<double>(matrix, [](const From& entry) {
    const double value = to_double(entry);
    return entry > 0 ? std::max(value, stand_in) : value;
  });
}

/// Calls visit(column, entry) along a row of a compressed matrix.
template <class S>
void for_row(const Sparse<S>& matrix, Index row, auto&& visit) {
  const Index* const columns = matrix.innerIndexPtr();
  const S* const values = matrix.valuePtr();
  for (Index k = matrix.outerIndexPtr()[row], end = matrix.outerIndexPtr()[row + 1]; k < end; ++k) {
    visit(columns[k], values[k]);
  }
}

}  // namespace tmix
