#pragma once

#include <optional>

#include "tmix/graph/graph.hpp"

namespace tmix {

/// The classes of twins: vertices whose exchange keeps every edge and its weight. They are in the
/// order of their first vertices, each increasing. Nothing if there are more than `most`.
/// Costs at most `most` passes over the edges. Precondition: no loops.
std::optional<std::vector<std::vector<int>>> twin_classes(const Graph& graph, std::size_t most);

}  // namespace tmix
