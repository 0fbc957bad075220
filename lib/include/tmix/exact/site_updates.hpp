#pragma once

#include "tmix/exact/chain_source.hpp"

namespace tmix {

/// The mean number of sites that one step changes, from π. It takes one pass over P.
double mean_sites_changed(const Analysis& analysis, const StateSpace& space);

/// The mean number of sites that one step updates, by which to compare sweeps with single steps.
/// For a dynamics that declares `moves_component`, it is the mean size of what it moves, from π.
/// Nothing if the dynamics does not say. `analysis` is the chain's.
template <Model M, class D>
std::optional<double> site_updates(const Chain<M, D>& chain, const Analysis& analysis) {
  if constexpr (requires { requires D::moves_component; }) {
    const StateSpace space(WordRules(chain.model()), analysis.context());
    if (!space.unlabeled()) return mean_sites_changed(analysis, space);
  }
  return chain.site_updates();
}

}  // namespace tmix
