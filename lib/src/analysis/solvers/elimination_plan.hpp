#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tmix/analysis/matrix_types.hpp"

namespace tmix {

/// The order in which to eliminate the free states, and what it will cost.
struct EliminationPlan {
  /// States by position, and positions by state (−1 if absorbing).
  std::vector<Index> order, position;
  /// From this position on, the matrix is treated as dense.
  Index dense_from = 0;
  /// The longest chain of eliminations that depend on each other.
  Index height = 0;
  /// Multiply-adds and stored entries of the sparse part.
  double sparse_work = 0, sparse_entries = 0;

  Index size() const { return static_cast<Index>(order.size()); }
};

/// Takes the compressed pattern of P. Gives nothing if the factors would plainly have more than
/// `max_entries` entries, or the ordering alone would be slow.
std::optional<EliminationPlan> plan_elimination(std::span<const Index> offsets,
                                                const Index* columns,
                                                const std::vector<bool>& absorbing,
                                                double max_entries);

}  // namespace tmix
