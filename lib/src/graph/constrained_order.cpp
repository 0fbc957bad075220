#include <boost/graph/graph_traits.hpp>
#include <boost/property_map/property_map.hpp>
// The ordering's header uses the two above without including them.
#include <boost/graph/smallest_last_ordering.hpp>

#include <queue>
#include <tuple>

#include "base/adjacency_view.hpp"
#include "tmix/graph/graph.hpp"

namespace tmix {

std::vector<int> Graph::constrained_order() const {
  const int n = vertices();
  std::vector<int> by_core(n);
  std::vector<std::size_t> degrees(n), marks(n);
  boost::bucket_sorter<std::size_t, int, std::size_t*, boost::identity_property_map> buckets(
      n, n + 1, degrees.data(), {});
  boost::smallest_last_vertex_ordering(AdjacencyView{offsets_, targets_.data()}, by_core.data(),
                                       degrees.data(), marks.data(), buckets);

  std::vector<int> rank(n), before(n), order;
  std::priority_queue<std::tuple<int, int, int>> waiting;  // (neighbours before, −rank, vertex)
  for (int i = 0; i < n; ++i) {
    rank[by_core[i]] = i;
    waiting.emplace(0, -i, by_core[i]);
  }
  std::vector<bool> placed(n);
  while (!waiting.empty()) {
    const int v = std::get<2>(waiting.top());
    waiting.pop();
    if (placed[v]) continue;
    placed[v] = true;
    order.push_back(v);
    for (const int u : neighbours(v)) {
      if (!placed[u]) waiting.emplace(++before[u], -rank[u], u);
    }
  }
  return order;
}

}  // namespace tmix
