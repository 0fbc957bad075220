#pragma once

#include "tmix/chain/bonds.hpp"
#include "tmix/chain/symmetry.hpp"
#include "tmix/graph/graph.hpp"

namespace tmix {

/// All colourings, with π ∝ exp(β × monochromatic edges). The cost is minus their number. Edge
/// weights play no part.
class Potts {
 public:
  struct Parameters {
    int colors;
    Number beta;
  };

  static constexpr bool local = true;

  /// Throws InputError unless there is a colour and the graph has no loops.
  Potts(Graph graph, const Parameters& parameters);

  static constexpr bool graph_only = true;
  const Graph& graph() const { return graph_; }
  int sites() const { return graph_.vertices(); }
  int values() const { return colors_; }
  Symmetries symmetries() const;

  Weight weight(const Word& word) const { return {.energy = beta_ * cost(word)}; }
  Rational cost(const Word& word) const { return -monochromatic(word); }
  /// Throws InputError if β is negative.
  Bonds bonds() const { return {graph_, colors_, {1}, beta_}; }

  double log_weight(const Word& word) const { return rounded_beta_ * monochromatic(word); }
  double rounded_cost(const Word& word) const { return -monochromatic(word); }
  double ratio(const Word& word, int site, int color) const {
    int gain = 0;
    for (const int u : graph_.neighbours(site)) {
      gain += (word[u] == color) - (word[u] == word[site]);
    }
    return ratios_[gain + max_degree_];
  }
  void conditional(const Word& word, int site, std::span<double> weights) const;

 private:
  int monochromatic(const Word& word) const;

  Graph graph_;
  int colors_;
  Rational beta_;
  double rounded_beta_;
  int max_degree_;
  /// By the gain in monochromatic edges.
  std::vector<double> ratios_;
};

}  // namespace tmix
