#pragma once

#include <array>

#include "tmix/chain/symmetry.hpp"
#include "tmix/graph/graph.hpp"

namespace tmix {

/// Independent sets of a graph, with π ∝ λ^size. The cost is minus the size.
class HardCore {
 public:
  struct Parameters {
    Number lambda = 1;
    /// Multiplies λ by e^β.
    Number beta = 0;
  };
  static constexpr bool toggles = true;
  static constexpr bool independent_sets = true;

  /// Throws InputError unless λ > 0 and the graph has no loops.
  HardCore(Graph graph, const Parameters& parameters);
  explicit HardCore(Graph graph) : HardCore(std::move(graph), {.lambda = 1}) {}

  static constexpr bool graph_only = true;
  const Graph& graph() const { return graph_; }
  int sites() const { return graph_.vertices(); }
  static constexpr int values() { return 2; }

  bool admits(const Word& word, int site) const { return word[site] == 0 || free(word, site); }
  Symmetries symmetries() const;

  Weight weight(const Word& word) const { return {pow(lambda_, size(word)), -beta_ * size(word)}; }
  Rational cost(const Word& word) const { return -size(word); }

  double log_weight(const Word& word) const { return size(word) * log_lambda_; }
  double rounded_cost(const Word& word) const { return -size(word); }
  double ratio(const Word& word, int site, int value) const {
    int occupied = 0;
    graph_.visit_neighbours(site, [&](int u, bool /*real*/) { occupied |= word[u]; });
    // An occupied site is free, so it does no harm to have visited it.
    return ratio_to_[value] * (word[site] | (1 - occupied));
  }
  void conditional(const Word& word, int site, std::span<double> weights) const {
    weights[0] = 1;
    weights[1] = ratio(word, site, 1);
  }

  void pair_conditional(const Word& word, int u, int v, std::span<double> weights) const {
    weights[0] = 1;
    weights[1] = free(word, v, u) ? ratio_to_[1] : 0;
    weights[2] = free(word, u, v) ? ratio_to_[1] : 0;
    weights[3] = 0;
  }

 private:
  static int size(const Word& word);

  bool free(const Word& word, int site, int ignored = -1) const {
    bool blocked = false;
    for (const int u : graph_.neighbours(site)) blocked |= word[u] == 1 && u != ignored;
    return !blocked;
  }

  Graph graph_;
  Rational lambda_;
  Rational beta_;
  double log_lambda_ = 0;
  std::array<double, 2> ratio_to_{};
};

}  // namespace tmix
