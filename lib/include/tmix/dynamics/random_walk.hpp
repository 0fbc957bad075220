#pragma once

#include <vector>

#include "tmix/chain/factor.hpp"
#include "tmix/graph/graph.hpp"

namespace tmix {

/// For the Walk model: moves along an edge in proportion to its weight. A vertex with no edge of
/// positive weight stays.
class RandomWalk {
 public:
  static constexpr bool symmetric = true;

  explicit RandomWalk(Graph graph);

  void step(auto& x, auto& chance) const {
    const auto neighbours = graph_.neighbours(x[0]);
    if (shares_.empty()) {
      if (!neighbours.empty()) x.set(0, neighbours[chance.uniform(std::ssize(neighbours))]);
    } else if (const std::vector<Factor>& shares = shares_[x[0]]; !shares.empty()) {
      x.set(0, neighbours[chance.pick(shares)]);
    }
  }

 private:
  Graph graph_;
  /// Per vertex, the chance of each neighbour. Empty for an unweighted graph.
  std::vector<std::vector<Factor>> shares_;
};

}  // namespace tmix
