#pragma once

#include "analysis/scalar.hpp"
#include "tmix/base/context.hpp"

namespace tmix {

/// Pᵗ(x, y) − π(y) ≈ Σ_j coefficients(x, j) · root_weight(y) · basis(y, j), for all x at once.
struct LowRank {
  const Dense<double>& coefficients;
  /// Close to orthonormal.
  const Dense<double>& basis;
  const Vector<double>& root_weight;
};

/// A start, with a bound on the L¹ norm of its row.
struct Suspect {
  Index state;
  /// What the model may be off by.
  double slack;
  /// Slack included.
  double bound = HUGE_VAL;
};

/// Tightens the suspects' bounds, and keeps those that may exceed `limit`, largest bound first. If
/// not `thorough`, it stops when the work clears few of them.
void sift(const LowRank& model, std::vector<Suspect>& suspects, double limit, bool thorough,
          const Context& context);

/// The same for the L² norm of the coefficients' combination of the basis.
void sift_l2(const LowRank& model, std::vector<Suspect>& suspects, double limit);

/// A few starts whose rows have large L¹ norms, the largest first.
std::vector<Index> largest_rows(const LowRank& model);

}  // namespace tmix
