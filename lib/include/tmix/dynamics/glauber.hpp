#pragma once

#include "tmix/chain/value_set.hpp"
#include "tmix/dynamics/pick_site.hpp"

namespace tmix {

/// Picks a site uniformly and redraws it from π given all the others.
struct Glauber {
  static constexpr bool single_site = true;
  static constexpr bool symmetric = true;

  /// P is an average of projections.
  static constexpr double spectrum_floor = 0;

  void step(auto& x, auto& chance) const {
    const int site = pick_site(x, chance);
    if constexpr (requires { x.free_values(site); }) {
      if (x.values() <= ValueSet::capacity) {
        const ValueSet free = x.free_values(site);
        return x.set(site, free[chance.uniform(free.size())]);
      }
    }
    x.set(site, chance.heat_bath(x.conditional(site)));
  }
};

}  // namespace tmix
