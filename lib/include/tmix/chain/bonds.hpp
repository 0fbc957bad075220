#pragma once

#include <vector>

#include "tmix/chain/factor.hpp"
#include "tmix/graph/graph.hpp"

namespace tmix {

/// What a cluster dynamics does once bonds have joined the sites into clusters.
enum class ClusterMove {
  all,  ///< Gives every cluster a uniform value.
  one,  ///< Gives the cluster of a uniform site one of the other values.
};

/// A model with π ∝ exp(Σ K) over the edges whose ends agree, as the cluster dynamics see it: such
/// an edge is a bond with probability 1 − e^(−K). K is β times the edge's gain.
class Bonds {
 public:
  /// `gains` has one entry for each edge, or one for them all. Throws InputError if a K is
  /// negative.
  Bonds(Graph graph, int values, const std::vector<Rational>& gains, const Rational& beta);

  const Graph& graph() const { return graph_; }
  int values() const { return values_; }
  /// e^(−K), the chance that an edge whose ends agree is not a bond.
  const Factor& breaks(int edge) const { return breaks_[kinds_.empty() ? 0 : kinds_[edge]]; }

  /// The same at another β.
  Bonds at(const Rational& beta) const;
  /// 1 or −1, whichever makes bonds possible.
  int ferromagnetic_sign() const;

 private:
  void set_beta(const Rational& beta);

  Graph graph_;
  int values_;
  /// The distinct gains, and e^(−K) for each.
  std::vector<Rational> gains_;
  std::vector<Factor> breaks_;
  /// By edge, a position in those. Empty if there is one gain.
  std::vector<int> kinds_;
};

}  // namespace tmix
