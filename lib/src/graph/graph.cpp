#include "tmix/graph/graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/huge_pages.hpp"
#include "tmix/base/error.hpp"
#include "tmix/base/parallel.hpp"

namespace tmix {

struct Graph::Storage {
  std::vector<Edge> edges;
  std::vector<Rational> weights;
  std::vector<std::string> names;
  std::vector<int> offsets;
  std::vector<int> targets;
  std::vector<int> edge_ids;
  std::vector<std::array<int, 4>> padded;

  std::string name(int v) const { return names.empty() ? std::to_string(v) : names[v]; }

  /// Fills the adjacency lists, each sorted by neighbour and then by edge.
  void link(int vertices) {
    offsets.assign(vertices + 1, 0);
    for (const auto& [u, v] : edges) {
      ++offsets[u + 1];
      if (u != v) ++offsets[v + 1];
    }
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    // A neighbour in the upper half of a word and its edge in the lower sort as one number.
    std::vector<std::uint64_t> ends = huge_vector<std::uint64_t>(offsets.back());
    std::vector<int> next = offsets;
    for (std::uint64_t id = 0; const auto& [u, v] : edges) {
      ends[next[u]++] = static_cast<std::uint64_t>(v) << 32 | id;
      if (u != v) ends[next[v]++] = static_cast<std::uint64_t>(u) << 32 | id;
      ++id;
    }
    targets = huge_vector<int>(ends.size());
    edge_ids = huge_vector<int>(ends.size());
    parallel_chunks(vertices, 1 << 12, [&](int first, int last) {
      for (int v = first; v < last; ++v)
        std::sort(ends.begin() + offsets[v], ends.begin() + offsets[v + 1]);
      for (int i = offsets[first]; i < offsets[last]; ++i) {
        targets[i] = static_cast<int>(ends[i] >> 32);
        edge_ids[i] = static_cast<int>(ends[i]);
      }
    });
  }

  /// Keeps the first copy of each edge, and returns whether there were others.
  bool merge_repeats() {
    std::vector<bool> repeat(edges.size());
    bool found = false;
    for (int v = 0; v + 1 < std::ssize(offsets); ++v) {
      for (int i = offsets[v] + 1; i < offsets[v + 1]; ++i) {
        if (targets[i] != targets[i - 1]) continue;
        repeat[edge_ids[i]] = found = true;
        if (weights.empty() || weights[edge_ids[i]] == weights[edge_ids[i - 1]]) continue;
        throw InputError(fmt::format("the edge {} {} is given with two weights, {} and {}", name(v),
                                     name(targets[i]), to_string(weights[edge_ids[i - 1]]),
                                     to_string(weights[edge_ids[i]])));
      }
    }
    if (!found) return false;
    std::size_t kept = 0;
    for (std::size_t id = 0; id < edges.size(); ++id) {
      if (repeat[id]) continue;
      if (!weights.empty()) weights[kept].swap(weights[id]);
      edges[kept++] = edges[id];
    }
    edges.resize(kept);
    if (!weights.empty()) weights.resize(kept);
    return true;
  }
};

Graph::Graph(int vertices, std::vector<Edge> edges, std::vector<Rational> weights,
             std::vector<std::string> names) {
  if (vertices < 1) throw InputError("a graph needs at least one vertex");
  if (vertices > max_vertices || std::ssize(edges) > max_edges) {
    throw LimitError(fmt::format("the graph has {} vertices and {} edges; the limits are {} and {}",
                                 vertices, edges.size(), max_vertices, max_edges));
  }
  if ((!weights.empty() && weights.size() != edges.size()) ||
      (!names.empty() && std::ssize(names) != vertices)) {
    throw InputError("a graph takes one weight per edge and one name per vertex, or none");
  }
  for (auto& [u, v] : edges) {
    if (u > v) std::swap(u, v);
    if (u >= 0 && v < vertices) continue;
    throw InputError(
        fmt::format("the edge {} {} has an end outside the vertices 0 to {}", u, v, vertices - 1));
  }
  if (std::ranges::all_of(weights, [](const Rational& w) { return w == 1; })) weights.clear();

  auto storage = std::make_shared<Storage>();
  storage->edges = std::move(edges);
  storage->weights = std::move(weights);
  storage->names = std::move(names);
  storage->link(vertices);
  if (storage->merge_repeats()) storage->link(vertices);
  edges_ = storage->edges;
  offsets_ = storage->offsets;
  targets_ = storage->targets;
  edge_ids_ = storage->edge_ids;
  if (max_degree() <= 4 && std::ssize(targets_) >= vertices) {
    storage->padded.resize(vertices);
    for (int v = 0; v < vertices; ++v) {
      storage->padded[v].fill(v);
      std::ranges::copy(neighbours(v), storage->padded[v].begin());
    }
    padded_ = storage->padded.data();
  }
  storage_ = std::move(storage);
}

int Graph::max_degree() const {
  int most = 0;
  for (int v = 0; v < vertices(); ++v) most = std::max(most, degree(v));
  return most;
}

bool Graph::weighted() const { return !storage_->weights.empty(); }

const Rational& Graph::weight(int edge) const {
  static const Rational one = 1;
  return weighted() ? storage_->weights[edge] : one;
}

Rational Graph::weighted_degree(int v) const {
  if (!weighted()) return degree(v);
  Rational total = 0;
  for (const int edge : incident_edges(v)) total += weight(edge);
  return total;
}

std::string Graph::name(int v) const { return storage_->name(v); }

void Graph::require_no_loops(std::string_view model) const {
  for (const auto& [u, v] : edges_) {
    if (u != v) continue;
    throw InputError(fmt::format("vertex {} has a loop, which {} does not allow", name(u), model));
  }
}

}  // namespace tmix
