#include "tmix/dynamics/neighbour_metropolis.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tmix/base/error.hpp"

namespace tmix {

NeighbourMetropolis::NeighbourMetropolis(Graph graph, const std::optional<Number>& m)
    : graph_(std::move(graph)), try_of_degree_(graph_.max_degree() + 1, -1) {
  const int largest = graph_.max_degree();
  const Rational bound = m ? m->exact() : Rational(std::max(1, largest));
  if (bound < largest || sgn(bound) <= 0) {
    throw InputError(
        fmt::format("M is {}, but must be positive and at least the largest degree, {}",
                    to_string(bound), largest));
  }
  for (int v = 0; v < graph_.vertices(); ++v) {
    int& position = try_of_degree_[graph_.degree(v)];
    if (position >= 0) continue;
    position = static_cast<int>(tries_.size());
    tries_.emplace_back(Rational(graph_.degree(v) / bound));
  }
}

void NeighbourMetropolis::require_states(int states) const {
  if (states == graph_.vertices()) return;
  throw InputError(fmt::format("the landscape has {} states, but its graph has {} vertices", states,
                               graph_.vertices()));
}

}  // namespace tmix
