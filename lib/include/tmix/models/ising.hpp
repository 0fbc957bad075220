#pragma once

#include "tmix/chain/bonds.hpp"
#include "tmix/chain/symmetry.hpp"
#include "tmix/graph/graph.hpp"

namespace tmix {

/// Spins −1 and +1, written 0 and 1, with π ∝ exp(−β cost) and cost = −Σ J s_u s_v − h Σ s_v.
/// The edge weights are J.
class Ising {
 public:
  struct Parameters {
    Number beta;
    Number field = 0;
  };
  static constexpr bool toggles = true;
  static constexpr bool local = true;

  /// Throws InputError if the graph has a loop.
  Ising(Graph graph, const Parameters& parameters);

  static constexpr bool graph_only = true;
  const Graph& graph() const { return graph_; }
  int sites() const { return graph_.vertices(); }
  static constexpr int values() { return 2; }
  Symmetries symmetries() const;

  Weight weight(const Word& word) const { return {.energy = beta_ * cost(word)}; }
  Rational cost(const Word& word) const;
  /// Throws InputError if there is a field or a negative βJ.
  Bonds bonds() const;

  double log_weight(const Word& word) const { return -rounded_beta_ * rounded_cost(word); }
  double rounded_cost(const Word& word) const;
  double ratio(const Word& word, int site, int value) const {
    if (!couplings_.empty()) return weighted_ratio(word, site, value);
    int around = max_degree_;
    graph_.visit_neighbours(site,
                            [&](int u, bool real) { around += (2 * word[u] - 1) & -int{real}; });
    return ratios_[2 * around + value];
  }
  void conditional(const Word& word, int site, std::span<double> weights) const {
    weights[0] = 1;
    weights[1] = ratio(word, site, 1);
  }

 private:
  double weighted_ratio(const Word& word, int site, int value) const;

  Graph graph_;
  Rational beta_;
  Rational field_;
  double rounded_beta_;
  double rounded_field_;
  int max_degree_;
  /// By edge; empty when every J is 1.
  std::vector<double> couplings_;
  /// By the sum of the neighbours' spins and the new value, when every J is 1.
  std::vector<double> ratios_;
};

}  // namespace tmix
