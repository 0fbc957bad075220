// Single-purpose loops, as one would write them by hand, that `tmix sample` is timed against. Each
// is free of branches on random data, keeps a byte per site and compares integers with tabulated
// thresholds. They share only the random generator with tmix.
//
//   loops MODEL DYNAMICS SIDE STEPS lists|stencil
//
// The graph is the SIDE × SIDE grid, as adjacency lists or with its neighbours at fixed offsets.
// It prints the CPU time of a step, and the mean value of a site over the second half of the run.

#include <array>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <string>
#include <vector>

#include "tmix/base/random.hpp"

namespace {

using Sites = std::uint8_t* __restrict;

constexpr double lambda = 2;
constexpr double beta = 0.3;
constexpr unsigned colors = 7;

struct Lists {
  std::vector<int> offsets{0}, targets;
  int sites;

  explicit Lists(int side) : sites(side * side) {
    for (int v = 0; v < sites; ++v) {
      if (v >= side) targets.push_back(v - side);
      if (v % side > 0) targets.push_back(v - 1);
      if (v % side < side - 1) targets.push_back(v + 1);
      if (v + side < sites) targets.push_back(v + side);
      offsets.push_back(static_cast<int>(targets.size()));
    }
  }
  int cells() const { return sites; }
  int cell(int v) const { return v; }
  int pick(tmix::Random& random) const { return static_cast<int>(random.below(sites)); }
  void around(int v, const auto& visit) const {
    for (int k = offsets[v]; k < offsets[v + 1]; ++k) visit(targets[k]);
  }
};

/// The grid with a border of cells that influence nothing.
struct Stencil {
  int side, sites;

  explicit Stencil(int length) : side(length), sites(length * length) {}
  int cells() const { return (side + 2) * (side + 2); }
  int cell(int v) const { return (v / side + 1) * (side + 2) + v % side + 1; }
  int pick(tmix::Random& random) const {
    const auto row = static_cast<int>(random.below(side));
    return (row + 1) * (side + 2) + static_cast<int>(random.below(side)) + 1;
  }
  void around(int v, const auto& visit) const {
    for (const int u : {v - side - 2, v - 1, v + 1, v + side + 2}) visit(u);
  }
};

/// bits() >> 1 is below it with that probability.
std::uint64_t threshold(double probability) {
  return static_cast<std::uint64_t>(std::fmin(probability, 1) * 0x1p63);
}

template <bool Glauber>
void hardcore(const auto& graph, Sites x, long steps, tmix::Random random) {
  const std::uint64_t insert = threshold(lambda / (1 + lambda));
  const std::array toggle = {threshold(lambda), threshold(1 / lambda)};
  for (; steps > 0; --steps) {
    const int v = graph.pick(random);
    unsigned blocked = 0;
    graph.around(v, [&](int u) { blocked |= x[u]; });
    if constexpr (Glauber) {
      x[v] = (random.bits() >> 1 < insert) & ~blocked;
    } else {
      x[v] ^= (random.bits() >> 1 < toggle[x[v]]) & ~blocked;
    }
  }
}

/// A spin is 0 or 2, and the border is 1.
template <bool Glauber>
void ising(const auto& graph, Sites x, long steps, tmix::Random random) {
  std::array<std::uint64_t, 9> chances{};
  for (int field = -4; field <= 4; ++field) {
    const double flip = std::exp(-2 * beta * field);
    chances[field + 4] = threshold(Glauber ? 1 / (1 + flip) : flip);
  }
  for (; steps > 0; --steps) {
    const int v = graph.pick(random);
    int field = 0;
    graph.around(v, [&](int u) { field += x[u] - 1; });
    if constexpr (Glauber) {
      x[v] = 2 * (random.bits() >> 1 < chances[field + 4]);
    } else {
      x[v] ^= 2 * (random.bits() >> 1 < chances[field * (x[v] - 1) + 4]);
    }
  }
}

/// The border has a colour of its own.
template <bool Glauber>
void coloring(const auto& graph, Sites x, long steps, tmix::Random random) {
  std::array<std::uint8_t, 256> count{};
  std::array<std::array<std::uint8_t, 8>, 256> free{};
  for (unsigned taken = 0; taken < 256; ++taken) {
    for (unsigned color = 0; color < colors; ++color) {
      if ((taken >> color & 1) == 0) free[taken][count[taken]++] = color;
    }
  }
  for (; steps > 0; --steps) {
    const int v = graph.pick(random);
    unsigned taken = 0;
    graph.around(v, [&](int u) { taken |= 1U << x[u]; });
    if constexpr (Glauber) {
      x[v] = free[taken][random.below(count[taken])];
    } else {
      const unsigned color = random.below(colors);
      x[v] = color + (taken >> color & 1) * (x[v] - color);
    }
  }
}

template <bool Glauber>
void time_loop(const auto& graph, const std::string& model, int side, long steps) {
  const bool spins = model == "ising", colored = model == "coloring";
  std::vector<std::uint8_t> x(graph.cells(), colored ? colors : spins);
  for (int v = 0; v < graph.sites; ++v) x[graph.cell(v)] = colored ? (v / side + v % side) % 2 : 0;
  constexpr int pieces = 200;
  double seconds = 0, total = 0;
  for (int piece = 0; piece < pieces; ++piece) {
    const tmix::Random random(1, piece);
    const std::clock_t began = std::clock();
    if (colored) {
      coloring<Glauber>(graph, x.data(), steps / pieces, random);
    } else if (spins) {
      ising<Glauber>(graph, x.data(), steps / pieces, random);
    } else {
      hardcore<Glauber>(graph, x.data(), steps / pieces, random);
    }
    seconds += static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
    for (int v = 0; v < graph.sites && 2 * piece >= pieces; ++v) total += x[graph.cell(v)];
  }
  std::printf("{\"ns\": %.4f, \"mean_value\": %.6f}\n", 1e9 * seconds / static_cast<double>(steps),
              total * (spins ? 1 : 2) / pieces / graph.sites);
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 5) return 2;
  const int side = std::stoi(words[2]);
  const auto run = [&](const auto& graph) {
    if (words[1] == "glauber") return time_loop<true>(graph, words[0], side, std::stol(words[3]));
    time_loop<false>(graph, words[0], side, std::stol(words[3]));
  };
  words[4] == "stencil" ? run(Stencil(side)) : run(Lists(side));
}
