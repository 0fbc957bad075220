#pragma once

#include "tmix/dynamics/block.hpp"
#include "tmix/dynamics/metropolis.hpp"
#include "tmix/dynamics/scan.hpp"
#include "typed_chain.hpp"

/// The dynamics that serve every model whose states are words.
namespace tmix::cli {

template <class M>
constexpr bool toggles = requires {
  requires M::toggles;
};

/// `site` and `value` are what the model calls them, such as "vertex" and "colour". `more` follow.
template <Model M>
std::vector<DynamicsEntry> single_site_dynamics(const std::string& site, const std::string& value,
                                                const std::vector<DynamicsEntry>& more = {}) {
  const std::string picks = (site == "edge" ? "picks an " : "picks a ") + site + " uniformly";
  const std::string accepts = ", and accepts with probability min(1, pi(y)/pi(x))";
  const std::string any = picks + ", proposes any " + value + " for it uniformly" + accepts;
  const std::string other = picks + ", proposes a different " + value + " for it" +
                            (toggles<M> ? "" : " uniformly") + accepts;
  std::vector<DynamicsEntry> all = {
      {"glauber", picks + " and redraws its " + value + " from pi given all the others"},
      {"metropolis", toggles<M> ? other : any},
      {"metropolis-any", any},
      {"metropolis-other", other},
      {.name = "scan",
       .step =
           "redraws the " + value + " of each " + site + " in turn from pi given all the others",
       .basic = false},
      {.name = "block",
       .step = "picks a pair of neighbours uniformly and redraws both from pi given all the others",
       .basic = false}};
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

template <Model M>
std::unique_ptr<AnyChain> single_site_chain(M model, const Setting& setting) {
  const std::string& name = setting.dynamics;
  if (name == "glauber") return make_chain(std::move(model), Glauber{}, setting);
  if (name == "scan") return make_chain(std::move(model), Scan{}, setting);
  if (name == "block") {
    if constexpr (requires { model.graph(); }) {
      if (setting.graph) return make_chain(std::move(model), EdgeBlock{}, setting);
    }
    throw InputError("block redraws the two ends of an edge, so it needs a --graph");
  }
  // Metropolis is one of these two, so it need not be compiled a third time.
  if (name == "metropolis-other" || (name == "metropolis" && toggles<M>)) {
    return make_chain(std::move(model), MetropolisOther{}, setting);
  }
  return make_chain(std::move(model), MetropolisAny{}, setting);
}

}  // namespace tmix::cli
