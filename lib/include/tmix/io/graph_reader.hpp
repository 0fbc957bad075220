#pragma once

#include "tmix/graph/graph.hpp"
#include "tmix/io/text_file.hpp"

namespace tmix {

/// Reads an edge list: two vertices and an optional weight on each line, or one vertex alone. The
/// vertices are those named, in numeric order if all are integers and otherwise as first given.
/// Throws InputError, naming the line and the cause.
Graph read_graph(const TextFile& file);

}  // namespace tmix
