#pragma once

#include "tmix/chain/symmetry.hpp"
#include "tmix/graph/graph.hpp"

namespace tmix {

/// The vertices of a graph, with π ∝ weighted degree, for the RandomWalk dynamics. A loop counts
/// once, and an isolated vertex is taken to have a loop of weight 1. Its one site is the vertex.
class Walk {
 public:
  /// Throws InputError for a negative edge weight.
  explicit Walk(Graph graph);

  const Graph& graph() const { return graph_; }
  static constexpr int sites() { return 1; }
  int values() const { return graph_.vertices(); }
  Symmetries symmetries() const;

  Weight weight(const Word& word) const;
  double log_weight(const Word& word) const;

  std::string name(const Word& word) const { return graph_.name(word[0]); }
  Word parse(std::string_view text) const;

 private:
  struct Names;

  Graph graph_;
  /// Filled at the first parse().
  std::shared_ptr<Names> names_;
};

}  // namespace tmix
