#include "tmix/dynamics/random_walk.hpp"

#include "tmix/base/parallel.hpp"

namespace tmix {

RandomWalk::RandomWalk(Graph graph) : graph_(std::move(graph)) {
  if (!graph_.weighted()) return;
  shares_.resize(graph_.vertices());
  parallel_chunks(graph_.vertices(), 1024, [&](int first, int last) {
    for (int v = first; v < last; ++v) {
      const Rational total = graph_.weighted_degree(v);
      if (sgn(total) == 0) continue;
      shares_[v].reserve(graph_.degree(v));
      for (const int edge : graph_.incident_edges(v)) {
        shares_[v].emplace_back(Rational(graph_.weight(edge) / total));
      }
    }
  });
}

}  // namespace tmix
