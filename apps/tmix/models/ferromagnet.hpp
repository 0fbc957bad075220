#pragma once

#include "single_site.hpp"
#include "tmix/dynamics/clusters.hpp"

/// The dynamics of `ising` and `potts`.
namespace tmix::cli {

template <Model M>
std::vector<DynamicsEntry> ferromagnet_dynamics(const std::string& value) {
  const std::string bonds = "keeps each edge whose ends agree with probability 1 - exp(" +
                            std::string(toggles<M> ? "-2 beta J" : "-beta") + "), and gives ";
  return single_site_dynamics<M>(
      "vertex", value,
      {{.name = "swendsen-wang",
        .step = bonds + "each component a uniform " + value,
        .basic = false},
       {.name = "wolff",
        .step = bonds + "the component of a uniform vertex another " + value,
        .basic = false}});
}

template <Model M>
std::unique_ptr<AnyChain> ferromagnet_chain(const M& model, const Setting& setting) {
  if (setting.dynamics == "swendsen-wang") return make_chain(model, SwendsenWang{}, setting);
  if (setting.dynamics == "wolff") return make_chain(model, Wolff{}, setting);
  return single_site_chain(model, setting);
}

}  // namespace tmix::cli
