#include "tmix/models/coloring.hpp"

#include "models/value_count.hpp"

namespace tmix {

Coloring::Coloring(Graph graph, const Parameters& parameters)
    : graph_(std::move(graph)), colors_(checked_value_count(parameters.colors, "colors")) {
  graph_.require_no_loops("a proper colouring");
}

void Coloring::pair_conditional(const Word& word, int u, int v, std::span<double> weights) const {
  std::ranges::fill(weights, 1);
  const auto forbid = [&](int first, int stride) {
    for (int i = 0; i < colors_; ++i) weights[first + i * stride] = 0;
  };
  forbid(0, colors_ + 1);
  for (const int w : graph_.neighbours(u)) {
    if (w != v) forbid(word[w] * colors_, 1);
  }
  for (const int w : graph_.neighbours(v)) {
    if (w != u) forbid(word[w], colors_);
  }
}

std::string Coloring::why_no_states() const {
  return fmt::format("the graph has no proper colouring with {} colour{}", colors_,
                     colors_ == 1 ? "" : "s");
}

Symmetries Coloring::symmetries() const {
  return symmetries_of(automorphisms(graph_, {.weights = false}), all_permutations(colors_));
}

}  // namespace tmix
