#pragma once

#include <algorithm>

#include "tmix/chain/symmetry.hpp"
#include "tmix/chain/value_set.hpp"
#include "tmix/graph/graph.hpp"

namespace tmix {

/// The proper colourings of a graph, all equally likely.
class Coloring {
 public:
  struct Parameters {
    int colors;
  };
  static constexpr bool proper_colorings = true;

  /// Throws InputError unless there is a colour and the graph has no loops.
  Coloring(Graph graph, const Parameters& parameters);

  static constexpr bool graph_only = true;
  const Graph& graph() const { return graph_; }
  int sites() const { return graph_.vertices(); }
  int values() const { return colors_; }

  bool admits(const Word& word, int site) const { return allowed(word, site, word[site]); }
  Symmetries symmetries() const;

  Weight weight(const Word& /*word*/) const { return {}; }
  std::vector<int> search_order() const { return graph_.constrained_order(); }
  std::string why_no_states() const;

  double log_weight(const Word& /*word*/) const { return 0; }
  bool ratio(const Word& word, int site, int color) const { return allowed(word, site, color); }
  void conditional(const Word& word, int site, std::span<double> weights) const {
    std::ranges::fill(weights, 1);
    for (const int u : graph_.neighbours(site)) weights[word[u]] = 0;
  }
  void pair_conditional(const Word& word, int u, int v, std::span<double> weights) const;
  ValueSet free_values(const Word& word, int site) const {
    ValueSet free(colors_);
    graph_.visit_neighbours(site, [&](int u, bool real) { free.erase_if(real, word[u]); });
    return free;
  }

 private:
  bool allowed(const Word& word, int site, int color) const {
    bool taken = false;
    graph_.visit_neighbours(site, [&](int u, bool real) { taken |= real & (word[u] == color); });
    return !taken;
  }

  Graph graph_;
  int colors_;
};

}  // namespace tmix
