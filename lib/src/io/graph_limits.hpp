#pragma once

#include <fmt/core.h>

#include "tmix/base/error.hpp"
#include "tmix/graph/graph.hpp"

namespace tmix {

/// A few bytes can announce any number of vertices, so those on no edge have their own limit.
inline constexpr std::int64_t max_announced_vertices = 1'000'000;

/// Throws LimitError unless a file with this many edges may announce this many vertices.
inline void require_vertices(std::int64_t vertices, std::int64_t edges) {
  const std::int64_t limit =
      std::min<std::int64_t>(Graph::max_vertices, 2 * edges + max_announced_vertices);
  if (vertices <= limit) return;
  throw LimitError(fmt::format("{} vertices are announced; with {} edges the limit is {}", vertices,
                               edges, limit));
}

}  // namespace tmix
