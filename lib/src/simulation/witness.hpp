#pragma once

#include <fmt/core.h>

#include "simulation/evidence.hpp"
#include "tmix/analysis/source.hpp"

namespace tmix {

/// Says how often the cell came up, and how often it should have.
inline std::string describe(const Evidence::Cell& cell, const Source& source) {
  const std::string others =
      cell.states > 1 ? fmt::format(" or one of {} other rare states", cell.states - 1) : "";
  return fmt::format("{} of {} samples were at {}{}, a share of {:.4g} against an exact {:.4g}",
                     cell.count, cell.draws, source.name(cell.first_state), others,
                     static_cast<double>(cell.count) / static_cast<double>(cell.draws),
                     cell.probability);
}

}  // namespace tmix
