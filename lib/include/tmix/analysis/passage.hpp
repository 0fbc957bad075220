#pragma once

#include <functional>

#include "tmix/base/estimate.hpp"

namespace tmix {

class Analysis;

struct PassageOptions {
  /// In fractions. Throws IrrationalError if they do not exist.
  bool exact = false;
};

struct Passage {
  /// The expected steps until the chain first is at `to`: 0 from `to` itself, and infinite if it
  /// may never get there.
  std::function<Estimate(Index from, Index to)> mean_time;
  /// Kemeny's constant Σ π(y) mean_time(x, y), which is the same for every x, and is Σ 1/(1 − λ)
  /// over the other eigenvalues. Only an irreducible chain has one.
  std::optional<Estimate> kemeny;
};

/// The mean first-passage times between all pairs of states, each to ten digits however cold the
/// chain. Costs N³, and throws LimitError if that takes over ten minutes or N² numbers do not fit.
Passage first_passage(const Analysis& analysis, const PassageOptions& options = {});

}  // namespace tmix
