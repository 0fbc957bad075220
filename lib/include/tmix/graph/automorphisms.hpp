#pragma once

#include "tmix/graph/graph.hpp"

namespace tmix {

/// The image of each of 0, …, n − 1.
using Permutation = std::vector<int>;

struct AutomorphismOptions {
  /// Whether an edge must go to one of the same weight.
  bool weights = true;
  /// One for each vertex, or none. A vertex must go to one with the same label.
  std::vector<Rational> labels = {};
};

/// Generators of the graph's automorphisms, found by nauty's Traces. They generate only a subgroup
/// where the whole set would pass 2²⁶ numbers, and none are sought past 2²² vertices and edges.
std::vector<Permutation> automorphisms(const Graph& graph, const AutomorphismOptions& options = {});

}  // namespace tmix
