#pragma once

namespace tmix {

/// Picks a site uniformly and redraws it from π given all the others.
struct Glauber {
  /// P is an average of projections.
  static constexpr double spectrum_floor = 0;

  void step(auto& x, auto& chance) const {
    const int site = chance.uniform(x.sites());
    x.set(site, chance.heat_bath(x.conditional(site)));
  }
};

}  // namespace tmix
