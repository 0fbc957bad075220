#pragma once

#include "io/pictures/svg.hpp"
#include "tmix/graph/graph.hpp"

namespace tmix {

/// Places the vertices so that their distances are near those in the graph, with an edge about 1
/// long, by stress majorisation (Gansner, Koren and North, 2004). The result is the same each
/// time, and lies on its long side. Takes O(n³).
std::vector<Position> lay_out(const Graph& graph);

/// The least distance between two positions, or 1 if there are not two.
double closest_distance(const std::vector<Position>& positions);

}  // namespace tmix
