#include "tmix/models/landscape.hpp"

#include "tmix/dynamics/neighbour_metropolis.hpp"
#include "tmix/graph/generators.hpp"
#include "typed_chain.hpp"

namespace tmix::cli {

namespace {

Builder prepare(Job& job) {
  const std::vector<Rational> given = job.values("costs");
  return [costs = std::vector<Number>(given.begin(), given.end())](const Setting& setting) {
    const Landscape model(costs, {.beta = setting["beta"]});
    std::optional<int> m;
    if (setting.parameters.contains("m")) m = to_int(setting["m"]);
    const NeighbourMetropolis dynamics(setting.graph ? *setting.graph : path(model.values()), m);
    return make_chain(model, dynamics, setting);
  };
}

}  // namespace

ModelEntry landscape_model() {
  return {.name = "landscape",
          .summary = "States 0, 1, ... on a path or a graph, weighted by exp(-beta x cost)",
          .graph = GraphUse::optional,
          .parameters = {{.name = "beta"}, {.name = "m", .optional = true, .count = true}},
          .flags = {"costs"},
          .dynamics = {{"metropolis",
                        "moves to each neighbour y with probability min(1, pi(y)/pi(x))/M, where M "
                        "is the largest degree unless it is given, and otherwise stays"}},
          .prepare = prepare};
}

}  // namespace tmix::cli
