#include "tmix/dynamics/neighbour_metropolis.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tmix/base/error.hpp"

namespace tmix {

NeighbourMetropolis::NeighbourMetropolis(Graph graph, std::optional<int> m)
    : graph_(std::move(graph)) {
  const int least = std::max(1, graph_.max_degree());
  m_ = m.value_or(least);
  if (m_ < least) {
    throw InputError(
        fmt::format("M is {}, but must be at least the largest degree, {}", m_, least));
  }
}

void NeighbourMetropolis::require_states(int states) const {
  if (states == graph_.vertices()) return;
  throw InputError(fmt::format("the landscape has {} states, but its graph has {} vertices", states,
                               graph_.vertices()));
}

}  // namespace tmix
