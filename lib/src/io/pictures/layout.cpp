#include "io/pictures/layout.hpp"

#include <algorithm>
#include <numbers>
#include <random>

namespace tmix {
namespace {

using Distances = std::vector<std::vector<double>>;

/// Vertices that cannot reach each other are put a little beyond the furthest that can.
Distances graph_distances(const Graph& graph) {
  const int n = graph.vertices();
  Distances distance(n, std::vector<double>(n, HUGE_VAL));
  for (const auto [u, v] : graph.edges()) distance[u][v] = distance[v][u] = 1;
  for (int via = 0; via < n; ++via) {
    distance[via][via] = 0;
    for (auto& row : distance) {
      for (int v = 0; v < n; ++v) row[v] = std::min(row[v], row[via] + distance[via][v]);
    }
  }
  double furthest = 0;
  for (const auto& row : distance) {
    for (const double d : row) furthest = std::isinf(d) ? furthest : std::max(furthest, d);
  }
  for (auto& row : distance) std::ranges::replace(row, HUGE_VAL, furthest + 1);
  return distance;
}

/// Moves each vertex to the weighted mean of where the others would have it. Returns the stress,
/// Σ (length/distance − 1)².
double relax(const Distances& distance, std::vector<Position>& at) {
  double stress = 0;
  for (std::size_t u = 0; u < at.size(); ++u) {
    Position sum = 0;
    double total = 0;
    for (std::size_t v = 0; v < at.size(); ++v) {
      if (u == v) continue;
      const double ideal = distance[u][v], length = std::sqrt(std::norm(at[u] - at[v])) + 1e-12;
      sum += (at[v] + (at[u] - at[v]) * (ideal / length)) / (ideal * ideal);
      total += 1 / (ideal * ideal);
      stress += (length / ideal - 1) * (length / ideal - 1);
    }
    if (total > 0) at[u] = sum / total;
  }
  return stress;
}

/// Turns the edges towards the axes, and puts the first vertex at the top left.
void orient(const Graph& graph, std::vector<Position>& at) {
  Position centre = 0, tilt = 1e-9, spread = 0;
  for (const Position p : at) centre += p / static_cast<double>(at.size());
  for (const auto [u, v] : graph.edges()) tilt += std::pow(at[u] - at[v], 4);
  double size = 0;
  for (Position& p : at) {
    p = (p - centre) * std::polar(1.0, -std::arg(tilt) / 4);
    spread += p * p;
    size += std::norm(p);
  }
  const bool square = std::abs(spread.real()) < 0.02 * size;
  const bool transpose = square ? std::real(std::pow(at[1] - at[0], 2)) < 0 : spread.real() < 0;
  if (transpose) {
    for (Position& p : at) p = {p.imag(), p.real()};
  }
  const Position first = at[0];
  for (Position& p : at)
    p = {first.real() > 0 ? -p.real() : p.real(), first.imag() > 0 ? -p.imag() : p.imag()};
}

}  // namespace

std::vector<Position> lay_out(const Graph& graph) {
  constexpr int starts = 8, sweeps = 300;
  const int n = graph.vertices();
  std::vector<Position> best(n), at(n);
  if (n < 2) return best;
  const Distances distance = graph_distances(graph);
  std::mt19937 random(1);
  double least = HUGE_VAL;
  for (int start = 0; start < starts; ++start) {
    // A circle, a line, and then each vertex at its distances from two others.
    const auto &across = distance[random() % n], &down = distance[random() % n];
    const auto& along = distance[std::ranges::max_element(across) - across.begin()];
    for (int v = 0; v < n; ++v) {
      at[v] = start == 0   ? std::polar(1.0, 2 * std::numbers::pi * v / n)
              : start == 1 ? along[v]
                           : Position(across[v], down[v]);
      at[v] += std::polar(1e-4, 1.0 * random());
    }
    double stress = 0;
    for (int sweep = 0; sweep < sweeps; ++sweep) stress = relax(distance, at);
    if (stress >= 0.99 * least) continue;
    least = stress;
    best = at;
  }
  orient(graph, best);
  return best;
}

double closest_distance(const std::vector<Position>& positions) {
  double least = positions.size() < 2 ? 1 : HUGE_VAL;
  for (std::size_t u = 0; u < positions.size(); ++u) {
    for (std::size_t v = 0; v < u; ++v)
      least = std::min(least, std::abs(positions[u] - positions[v]));
  }
  return least;
}

}  // namespace tmix
