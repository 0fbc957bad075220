#pragma once

#include "tmix/chain/symmetry.hpp"
#include "tmix/graph/graph.hpp"

namespace tmix {

/// A spin system: the words of positive weight Π A(x_u, x_v) Π b(x_v), with the first product over
/// the edges and the second over the vertices. A zero in A is a hard constraint.
class Spin {
 public:
  struct Parameters {
    /// A, with a row and a column for each value.
    std::vector<std::vector<Number>> interaction;
    /// b; all 1 if empty.
    std::vector<Number> activity = {};
  };

  static constexpr bool local = true;

  /// Throws InputError unless A is square and symmetric, b matches it, neither has a negative
  /// entry, and the graph has no loops.
  Spin(Graph graph, const Parameters& parameters);

  static constexpr bool graph_only = true;
  const Graph& graph() const { return graph_; }
  int sites() const { return graph_.vertices(); }
  int values() const { return values_; }

  bool admits(const Word& word, int site) const;
  Symmetries symmetries() const;

  Weight weight(const Word& word) const;
  std::vector<int> search_order() const { return graph_.constrained_order(); }

  double log_weight(const Word& word) const;
  double ratio(const Word& word, int site, int value) const;
  void conditional(const Word& word, int site, std::span<double> weights) const;
  void pair_conditional(const Word& word, int u, int v, std::span<double> weights) const;

 private:
  /// The factors of the weight that involve the site, were it to take the value, but for
  /// that of its edge to `ignored`.
  template <class S>
  S local_weight(const std::vector<S>& table, const Word& word, int site, int value,
                 int ignored = -1) const;

  Graph graph_;
  int values_;
  /// Each table holds the rows of A, then b.
  std::vector<Rational> exact_;
  std::vector<double> logarithms_;
  /// Empty if a local weight could leave the range of a double.
  std::vector<double> rounded_;
};

}  // namespace tmix
