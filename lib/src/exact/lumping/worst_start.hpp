#pragma once

#include "exact/lumping/cell_chain.hpp"
#include "tmix/analysis/curve.hpp"

namespace tmix {

/// The levels with the analysis of their chain. A start is one of its states, and stands for any
/// word of that level.
struct LevelChain {
  std::shared_ptr<const Levels> levels;
  std::shared_ptr<const CellChain> uncut;
  Analysis analysis;
};

// Those of the whole chain. Each level of starts has a CellChain of its own, which is evolved only
// if StartBounds cannot rule it out.

MixingTime worst_mixing_time(const LevelChain& chain, const MixingOptions& options);
std::vector<CurvePoint> worst_curve(const LevelChain& chain, const CurveOptions& options);

}  // namespace tmix
