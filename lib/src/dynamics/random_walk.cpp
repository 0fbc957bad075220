#include "tmix/dynamics/random_walk.hpp"

namespace tmix {

RandomWalk::RandomWalk(Graph graph) : graph_(std::move(graph)) {
  if (!graph_.weighted()) return;
  shares_.resize(graph_.vertices());
  for (int v = 0; v < graph_.vertices(); ++v) {
    const Rational total = graph_.weighted_degree(v);
    if (sgn(total) == 0) continue;
    for (const int edge : graph_.incident_edges(v)) {
      shares_[v].emplace_back(Rational(graph_.weight(edge) / total));
    }
  }
}

}  // namespace tmix
