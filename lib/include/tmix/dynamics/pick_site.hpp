#pragma once

namespace tmix {

/// chance.uniform(x.sites()), in a way that lets a Sampler draw the site early.
int pick_site(const auto& x, auto& chance) {
  if constexpr (requires { chance.site(1); }) {
    return chance.site(x.sites());
  } else {
    return chance.uniform(x.sites());
  }
}

}  // namespace tmix
