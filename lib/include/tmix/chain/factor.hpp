#pragma once

#include <utility>

#include "tmix/base/weight.hpp"

namespace tmix {

/// A constant of a dynamics, such as a probability or a Hastings ratio: exact for assembling P,
/// and rounded once for sampling.
class Factor {
 public:
  explicit Factor(Weight exact)
      : exact_(std::move(exact)),
        rounded_(exact_.to<double>()),
        complement_(rounded_ < 0.5 ? 1 - rounded_ : exact_.complement<double>()) {}
  explicit Factor(const Rational& exact) : Factor(Weight{.factor = exact}) {}

  const Weight& exact() const { return exact_; }
  double rounded() const { return rounded_; }
  /// 1 − the factor, to full relative accuracy.
  double complement() const { return complement_; }

 private:
  Weight exact_;
  double rounded_;
  double complement_;
};

}  // namespace tmix
