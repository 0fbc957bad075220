#pragma once

#include "analysis/mixing/measure.hpp"
#include "analysis/mixing/sketch.hpp"
#include "tmix/analysis/analysis.hpp"

namespace tmix {

/// Rules out starts by a random sketch of Pᵗ, so that only a few need be evolved.
class Screen {
 public:
  /// Whether it can serve distances whose norm_limit() is about `limit`.
  static bool applies(const Analysis& analysis, Distance distance, double limit);

  /// `decay` is a lower bound on the absolute gap of a reversible chain, or 0.
  Screen(const Analysis& analysis, Distance distance, std::int64_t time, double limit,
         double decay);

  /// A few starts that the sketch takes to be the slowest.
  std::vector<Index> leaders() const { return largest_rows(sketch_.model()); }

  /// Those of the starts whose norm may exceed `limit` at `time`, which is no earlier than the
  /// first. Adds the chance that it is wrong about any one start, at most 1e-12. Call it once.
  std::vector<Index> survivors(std::span<const Index> starts, std::int64_t time, double limit,
                               double& failure_probability);

 private:
  const Analysis& analysis_;
  Distance distance_;
  Sketch sketch_;
};

}  // namespace tmix
