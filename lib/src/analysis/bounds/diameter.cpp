#include "analysis/bounds/flows.hpp"
#include "tmix/analysis/geometry.hpp"

namespace tmix {
namespace {

/// The moves from `source` to each state.
std::vector<Index> depths(const Sparse<double>& moves, Index source) {
  std::vector<Index> depth(moves.rows(), -1), queue{source};
  depth[source] = 0;
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const Index next = depth[queue[i]] + 1;
    for_row(moves, queue[i], [&](Index y, double /*entry*/) {
      if (depth[y] >= 0) return;
      depth[y] = next;
      queue.push_back(y);
    });
  }
  return depth;
}

Diameter search(const Sparse<double>& moves, const Context& context) {
  constexpr double most_work = 2e8;
  const auto work = static_cast<double>(moves.nonZeros() + 4 * moves.rows());
  // Bounds on each state's distance to its furthest, from the triangle inequality. The searches
  // alternate between a state that may be peripheral and one that may be central.
  std::vector<Index> lower(moves.rows()), upper(moves.rows(), static_cast<Index>(moves.rows()));
  Diameter found;
  Index x = 0;
  for (int round = 0; !found.largest && (round < 2 || round * work < most_work); ++round) {
    context.report("finding the diameter");
    const std::vector<Index> depth = depths(moves, x);
    const auto furthest = std::ranges::max_element(depth);
    if (*furthest > found.moves)
      found = {*furthest, x, static_cast<Index>(furthest - depth.begin())};
    Index central = -1;
    for (Index y = 0; y < moves.rows(); ++y) {
      lower[y] = std::max({lower[y], depth[y], *furthest - depth[y]});
      upper[y] = std::min(upper[y], *furthest + depth[y]);
      if (upper[y] > found.moves && (central < 0 || lower[y] < lower[central])) central = y;
    }
    found.largest = central < 0;
    x = round % 2 == 1 ? central
                       : static_cast<Index>(std::ranges::max_element(upper) - upper.begin());
  }
  return found;
}

}  // namespace

Diameter diameter(const Analysis& analysis) {
  require_geometry(analysis);
  const Sparse<double>& matrix = analysis.matrix();
  if (equilibrium(analysis).reversible) return search(matrix, analysis.context());
  analysis.context().require_memory(36.0 * static_cast<double>(matrix.nonZeros()),
                                    "the moves both ways");
  return search(matrix + Sparse<double>(matrix.transpose()), analysis.context());
}

}  // namespace tmix
