#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tmix/base/rational.hpp"

namespace tmix {

struct Edge {
  int u;
  int v;
};

/// An undirected graph on the vertices 0, …, n − 1, with optional exact edge weights and vertex
/// names. It never changes, and copies share their storage.
class Graph {
 public:
  static constexpr int max_vertices = 50'000'000;
  static constexpr int max_edges = 100'000'000;

  /// `weights` has one entry per edge or none (all 1); `names` one per vertex or none (the
  /// numbers). An edge given more than once, either way round, is one edge. Throws InputError if
  /// its weights then differ or an end is out of range, and LimitError past the limits above.
  Graph(int vertices, std::vector<Edge> edges, std::vector<Rational> weights = {},
        std::vector<std::string> names = {});

  int vertices() const { return static_cast<int>(offsets_.size()) - 1; }
  /// In the order first given, with u ≤ v. Loops are included.
  std::span<const Edge> edges() const { return edges_; }
  /// In increasing order. A vertex with a loop is listed once among its own neighbours.
  std::span<const int> neighbours(int v) const {
    return {targets_.data() + offsets_[v], targets_.data() + offsets_[v + 1]};
  }
  /// Positions in edges(), matching neighbours(v).
  std::span<const int> incident_edges(int v) const {
    return {edge_ids_.data() + offsets_[v], edge_ids_.data() + offsets_[v + 1]};
  }
  int degree(int v) const { return offsets_[v + 1] - offsets_[v]; }
  int max_degree() const;

  /// For inner loops: calls visit(u, true) for each neighbour, and perhaps visit(v, false). Where
  /// no degree is above 4 there are always four calls, so no branch depends on the vertex.
  /// Precondition: v has no loop.
  void visit_neighbours(int v, const auto& visit) const {
    if (padded_ != nullptr) {
      for (const int u : padded_[v]) visit(u, u != v);
    } else {
      for (const int u : neighbours(v)) visit(u, true);
    }
  }
  /// Hints that `soon`, and `later` after it, will have their neighbours visited.
  void prefetch(int soon, int later) const {
    if (padded_ != nullptr) return __builtin_prefetch(&padded_[later]);
    __builtin_prefetch(&offsets_[later]);
    __builtin_prefetch(neighbours(soon).data());
  }

  /// Whether some weight differs from 1.
  bool weighted() const;
  const Rational& weight(int edge) const;
  /// The sum of the weights of the edges at v; a loop counts once.
  Rational weighted_degree(int v) const;
  std::string name(int v) const;

  /// Throws InputError, naming the vertex, if there is a loop. `model` completes the message.
  void require_no_loops(std::string_view model) const;

  /// Every vertex, densest core first, each next one with the most neighbours before it. A search
  /// for colourings in this order meets its dead ends early.
  std::vector<int> constrained_order() const;

 private:
  struct Storage;

  std::shared_ptr<const Storage> storage_;
  std::span<const Edge> edges_;
  std::span<const int> offsets_;
  std::span<const int> targets_;
  std::span<const int> edge_ids_;
  /// Each vertex's neighbours, filled up with itself. Null unless the degrees suit it.
  const std::array<int, 4>* padded_ = nullptr;
};

}  // namespace tmix
