#pragma once

#include <optional>

#include "tmix/graph/graph.hpp"

namespace tmix {

/// For a model whose one site is a vertex: moves to each neighbour y with probability
/// min(1, π(y)/π(x))/M, and holds with the rest.
class NeighbourMetropolis {
 public:
  /// M defaults to the largest degree. Throws InputError if it is smaller.
  explicit NeighbourMetropolis(Graph graph, std::optional<int> m = std::nullopt);

  void require(const auto& model) const { require_states(model.values()); }

  void step(auto& x, auto& chance) const {
    const auto neighbours = graph_.neighbours(x[0]);
    const int tried = chance.uniform(m_);
    if (tried >= std::ssize(neighbours)) return;
    if (chance.accept(x.ratio(0, neighbours[tried]))) x.set(0, neighbours[tried]);
  }

 private:
  void require_states(int states) const;

  Graph graph_;
  int m_;
};

}  // namespace tmix
