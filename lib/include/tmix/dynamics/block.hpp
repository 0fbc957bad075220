#pragma once

#include "tmix/base/error.hpp"

namespace tmix {

/// Picks an edge of the model's graph uniformly, and redraws both its ends from π given the rest.
struct EdgeBlock {
  static constexpr bool symmetric = true;
  /// P is an average of projections.
  static constexpr double spectrum_floor = 0;
  static double site_updates() { return 2; }

  /// Throws InputError if there is no edge.
  void require(const auto& model) const {
    if (model.graph().edges().empty()) {
      throw InputError("block redraws two neighbouring sites, but no two sites are neighbours");
    }
  }

  void step(auto& x, auto& chance) const {
    const auto edges = x.model().graph().edges();
    const auto [u, v] = edges[chance.uniform(static_cast<int>(edges.size()))];
    const int both = chance.heat_bath(x.pair_conditional(u, v));
    x.set(u, both / x.values());
    x.set(v, both % x.values());
  }
};

}  // namespace tmix
