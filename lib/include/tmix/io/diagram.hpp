#pragma once

#include "tmix/graph/graph.hpp"
#include "tmix/io/matrix_writer.hpp"

// Both write an <svg> element as write_svg() does, and throw LimitError past their limit.

namespace tmix {

inline constexpr Index max_diagram_states = 40;
inline constexpr int max_drawn_vertices = 200;

/// Throws LimitError if a diagram cannot have this many states.
void require_diagram_size(Index states);

struct DiagramOptions {
  std::string title = {};
  /// The name of a state to shade.
  std::optional<std::string> marked = std::nullopt;
};

/// The states, with an arrow for each transition. Probabilities have three digits, or are
/// fractions.
void write_state_diagram(std::ostream& out, const Transitions& matrix,
                         const DiagramOptions& options = {});

/// A state of a model on a graph. Each list is empty or has an entry for each vertex or edge.
struct GraphValues {
  /// Vertices with equal values have the same colour, and 0 is white.
  std::vector<int> vertices = {};
  /// Edges with a value other than 0 are bold.
  std::vector<int> edges = {};
  /// Whether a key gives the value of each colour.
  bool key = true;
};

/// The graph with the names of its vertices. Loops are left out.
void write_graph_picture(std::ostream& out, const Graph& graph, const GraphValues& values = {});

}  // namespace tmix
