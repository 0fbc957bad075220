#pragma once

#include "tmix/graph/graph.hpp"
#include "tmix/io/text_file.hpp"

namespace tmix {

/// The formats that can be mistaken for each other. The rest are always recognised.
enum class GraphFormat { detect, edges, adjacency, graph6 };

struct GraphOptions {
  GraphFormat format = GraphFormat::detect;
  /// Pass over the edge weights.
  bool unweighted = false;
};

/// Reads an edge list, an adjacency matrix, Matrix Market, DIMACS, GraphML, DOT, or one graph in
/// graph6 or sparse6. Named vertices go in numeric order if all are integers, and otherwise as
/// first given. An edge listed twice, either way round, is one edge. Throws InputError, naming the
/// line and the cause, or LimitError.
Graph read_graph(const TextFile& file, const GraphOptions& options = {});

}  // namespace tmix
