#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tmix/base/rational.hpp"

namespace tmix {

/// What some sampler was seen to do, in one run or several.
struct Trace {
  struct Move {
    Index from;
    Index to;
  };

  /// Every pair of consecutive samples of a run, those that stay included.
  std::vector<Move> moves;
  /// The steps between two samples.
  std::int64_t stride = 1;
  /// Where a move was recorded, as "run.csv, line 12". By default its number is given.
  std::function<std::string(std::size_t move)> place = nullptr;
};

}  // namespace tmix
