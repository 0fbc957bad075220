#pragma once

#include "analysis/scalar.hpp"
#include "tmix/analysis/source.hpp"

namespace tmix {

/// A Source whose P is written once, as
/// `template <class S> Sparse<S> matrix(const Context&) const`.
template <class Derived, class Base = Source>
class AnyScalarSource : public Base {
 public:
  using Base::Base;

  Sparse<double> rounded(const Context& context) const override { return in<double>(context); }
  Sparse<Wide> wide(const Context& context) const override { return in<Wide>(context); }
  Sparse<Rational> exact(const Context& context) const override { return in<Rational>(context); }

 private:
  template <class S>
  Sparse<S> in(const Context& context) const {
    return static_cast<const Derived&>(*this).template matrix<S>(context);
  }
};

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
