#pragma once

#include <type_traits>

namespace tmix {

/// Picks a site and any of its values uniformly, and accepts with min(1, π(y)/π(x)).
struct MetropolisAny {
  void step(auto& x, auto& chance) const {
    const int site = chance.uniform(x.sites());
    const int value = chance.uniform(x.values());
    if (chance.accept(x.ratio(site, value))) x.set(site, value);
  }
};

/// The same, proposing only values other than the current one.
struct MetropolisOther {
  void step(auto& x, auto& chance) const {
    if (x.values() == 1) return;
    const int site = chance.uniform(x.sites());
    int value = x.values() == 2 ? 0 : chance.uniform(x.values() - 1);
    value += value >= x[site];
    if (chance.accept(x.ratio(site, value))) x.set(site, value);
  }
};

/// The textbook variant: MetropolisOther for a model that declares `static constexpr bool toggles`
/// (hard-core and Ising), and MetropolisAny for the rest.
struct Metropolis {
  template <class X>
  void step(X& x, auto& chance) const {
    constexpr bool toggles = requires { requires X::ModelType::toggles; };
    std::conditional_t<toggles, MetropolisOther, MetropolisAny>{}.step(x, chance);
  }
};

}  // namespace tmix
