#pragma once

#include "io/links.hpp"
#include "tmix/io/graph_reader.hpp"

namespace tmix {

/// The edges in delimited text, which may be an edge list, an adjacency matrix or Matrix Market.
Links read_delimited_graph(const TextFile& file, GraphFormat format);

}  // namespace tmix
