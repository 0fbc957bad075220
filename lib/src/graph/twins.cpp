#include "tmix/graph/twins.hpp"

#include <algorithm>

namespace tmix {
namespace {

bool are_twins(const Graph& graph, int u, int v) {
  if (graph.degree(u) != graph.degree(v)) return false;
  const auto of_u = graph.neighbours(u), of_v = graph.neighbours(v);
  for (std::size_t i = 0, j = 0;; ++i, ++j) {
    if (i < of_u.size() && of_u[i] == v) ++i;
    if (j < of_v.size() && of_v[j] == u) ++j;
    if (i == of_u.size() || j == of_v.size()) return i == j;
    if (of_u[i] != of_v[j] ||
        graph.weight(graph.incident_edges(u)[i]) != graph.weight(graph.incident_edges(v)[j])) {
      return false;
    }
  }
}

}  // namespace

std::optional<std::vector<std::vector<int>>> twin_classes(const Graph& graph, std::size_t most) {
  std::vector<std::vector<int>> classes;
  for (int v = 0; v < graph.vertices(); ++v) {
    const auto own = std::ranges::find_if(
        classes, [&](const auto& members) { return are_twins(graph, members.front(), v); });
    if (own == classes.end() && classes.size() == most) return std::nullopt;
    (own == classes.end() ? classes.emplace_back() : *own).push_back(v);
  }
  return classes;
}

}  // namespace tmix
