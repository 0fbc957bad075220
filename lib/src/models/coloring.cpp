#include "tmix/models/coloring.hpp"

#include "models/value_count.hpp"

namespace tmix {

Coloring::Coloring(Graph graph, const Parameters& parameters)
    : graph_(std::move(graph)), colors_(checked_value_count(parameters.colors, "colors")) {
  graph_.require_no_loops("a proper colouring");
}

std::string Coloring::why_no_states() const {
  return fmt::format("the graph has no proper colouring with {} colour{}", colors_,
                     colors_ == 1 ? "" : "s");
}

Symmetries Coloring::symmetries() const {
  return symmetries_of(automorphisms(graph_, {.weights = false}), all_permutations(colors_));
}

}  // namespace tmix
