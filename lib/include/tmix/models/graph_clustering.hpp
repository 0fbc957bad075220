#pragma once

#include "tmix/chain/symmetry.hpp"
#include "tmix/graph/graph.hpp"

namespace tmix {

/// Labellings of a weighted graph's vertices by clusters, empty ones allowed, with
/// π ∝ exp(−β cost). A local ratio takes O(degree).
class GraphClustering {
 public:
  enum class Cost {
    /// Per cluster, the sum of the weights inside it divided by its size. The weights are
    /// dissimilarities, and a pair with no edge has 0.
    pairwise,
    /// The weight of the positive edges that are cut, plus that of the negative edges that are not.
    correlation,
  };
  struct Parameters {
    int clusters;
    Number beta;
    Cost cost;
  };
  struct State {
    Word word;
    std::vector<int> sizes;
    /// Per cluster, the sum of the weights inside it.
    std::vector<double> inside;
  };

  /// Throws InputError if there is no cluster, a loop, or a negative dissimilarity.
  GraphClustering(Graph graph, const Parameters& parameters);

  const Graph& graph() const { return graph_; }
  int sites() const { return graph_.vertices(); }
  int values() const { return clusters_; }
  Symmetries symmetries() const;

  Weight weight(const Word& word) const { return {.energy = beta_ * cost(word)}; }
  Rational cost(const Word& word) const;

  State load(const Word& word) const;
  void assign(State& state, int site, int cluster) const;
  double log_weight(const Word& word) const { return -rounded_beta_ * rounded_cost(word); }
  double rounded_cost(const Word& word) const;
  double ratio(const State& state, int site, int cluster) const;
  void conditional(const State& state, int site, std::span<double> weights) const;

 private:
  template <class S>
  S total_cost(const Word& word, const auto& weight_of) const;
  /// The weight of the site's edges into the cluster.
  double attachment(const Word& word, int site, int cluster) const;
  /// What the vertex adds to the cost by being in the cluster, given all the others.
  double membership_cost(const State& state, int site, int cluster, double attached) const;

  Graph graph_;
  int clusters_;
  Cost cost_;
  Rational beta_;
  double rounded_beta_;
  /// The weights times `scale_`, which makes them whole if it can, so that sums never drift.
  std::vector<double> scaled_;
  double scale_ = 1;
};

/// The complete graph whose weights are the entries of a table of dissimilarities.
/// Throws InputError unless the table is square and symmetric, with zeros on its diagonal.
Graph dissimilarity_graph(const std::vector<std::vector<Rational>>& table);

}  // namespace tmix
