#pragma once

#include <boost/graph/graph_traits.hpp>
#include <boost/iterator/counting_iterator.hpp>

#include <span>

namespace tmix {

/// Lets Boost.Graph's algorithms run on compressed rows in place, whether of a Graph or of P.
/// An edge is its position among the targets.
struct AdjacencyView {
  struct traversal_category : boost::incidence_graph_tag, boost::vertex_list_graph_tag {};
  using vertex_descriptor = int;
  using edge_descriptor = int;
  using directed_category = boost::directed_tag;
  using edge_parallel_category = boost::disallow_parallel_edge_tag;
  using vertex_iterator = boost::counting_iterator<int>;
  using out_edge_iterator = boost::counting_iterator<int>;
  using adjacency_iterator = const int*;
  using vertices_size_type = int;
  using degree_size_type = int;

  static int null_vertex() { return -1; }

  std::span<const int> offsets;
  const int* targets;
};

inline int num_vertices(const AdjacencyView& g) { return static_cast<int>(g.offsets.size()) - 1; }
inline int out_degree(int v, const AdjacencyView& g) { return g.offsets[v + 1] - g.offsets[v]; }
inline int degree(int v, const AdjacencyView& g) { return out_degree(v, g); }
inline int target(int edge, const AdjacencyView& g) { return g.targets[edge]; }

inline int source(int edge, const AdjacencyView& g) {
  const auto after = std::upper_bound(g.offsets.begin(), g.offsets.end(), edge);
  return static_cast<int>(after - g.offsets.begin()) - 1;
}

inline auto vertices(const AdjacencyView& g) {
  return std::pair<AdjacencyView::vertex_iterator, AdjacencyView::vertex_iterator>(0,
                                                                                   num_vertices(g));
}

inline auto out_edges(int v, const AdjacencyView& g) {
  return std::pair<AdjacencyView::out_edge_iterator, AdjacencyView::out_edge_iterator>(
      g.offsets[v], g.offsets[v + 1]);
}

inline auto adjacent_vertices(int v, const AdjacencyView& g) {
  return std::pair(g.targets + g.offsets[v], g.targets + g.offsets[v + 1]);
}

}  // namespace tmix
