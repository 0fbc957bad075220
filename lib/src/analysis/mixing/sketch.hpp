#pragma once

#include "analysis/mixing/low_rank.hpp"
#include "tmix/analysis/operator.hpp"

namespace tmix {

/// A low-rank model C Qᵀ of the matrix M with rows (Pᵗ(x, ·) − π)/√w, and a bound on what it misses
/// in each row. The model is made in floats and trusted for nothing: the bound comes from applying
/// M and the model to Gaussian vectors, in doubles, with the evolution's own error added.
class Sketch {
 public:
  /// How many directions grow() adds.
  static constexpr Index growth = 32;

  /// `weight` is w, which is positive. The model's errors are aimed well below `scale`. `decay` is
  /// a lower bound on the absolute gap, or 0.
  Sketch(const Operator& op, const Vector<double>& weight, std::int64_t t, double scale,
         double decay, const Context& context);

  Index rank() const { return static_cast<Index>(basis_.cols()); }
  LowRank model() const { return {coefficients_, basis_, root_weight_}; }

  void grow();
  /// Moves to a later time. Precondition: residual_bounds() has not been called.
  void advance_to(std::int64_t t);
  /// For each x, a bound on ‖M_x − C_x Qᵀ‖₂ that fails with at most the given probability.
  Vector<double> residual_bounds(double failure_probability);

  /// The memory that a sketch of this rank takes.
  static double bytes(Index states, Index rank);

 private:
  /// Evolves a block and centers it. For functions in doubles, returns a bound on each entry's
  /// error.
  template <class Real>
  Vector<double> evolve(Side side, Dense<Real>& block, std::int64_t steps, double tolerance) const;
  void draw_tests();

  const Operator& op_;
  const Context& context_;
  Vector<double> root_weight_;
  std::int64_t t_;
  double scale_;
  double decay_;
  Dense<double> basis_, coefficients_;
  /// G, and (M − C Qᵀ) G for the first `tested_` directions, with the error of each row's entries.
  Dense<double> tests_, residuals_;
  Vector<double> residual_error_;
  Index tested_ = 0;
};

/// A q with P(χ² ≤ q) ≤ probability, close to the largest such. For small probabilities.
double chi_squared_lower_quantile(int degrees, double probability);

}  // namespace tmix
