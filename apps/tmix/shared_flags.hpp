#pragma once

#include "catalogue.hpp"
#include "tmix/analysis/distance.hpp"
#include "tmix/analysis/spectrum.hpp"

/// The flags and values that several commands have in common.
namespace tmix::cli {

Flag distance_flag();
Flag start_flag();

struct DistanceChoice {
  Distance distance;
  /// Such as "total variation distance (half the L1 distance)".
  std::string description;
};

DistanceChoice chosen_distance(const Arguments& arguments);

/// The state of --start, if it was given.
std::optional<Index> chosen_start(const Arguments& arguments, const Analysis& analysis);
/// "the worst start", or "the start 0,1,0".
std::string describe_start(const Arguments& arguments);

/// The name of a state, or a missing value.
Cell state_cell(const Analysis& analysis, std::optional<Index> state);

/// An upper bound, rounded up to about two digits.
Cell bound_cell(const Wide& bound);

/// The gaps, or unknown ones with a notice of the reason, so that a row can still be printed.
Gaps gaps_if_possible(Job& job, const Analysis& analysis);

/// For a command whose results are not fractions: under --exact it still refuses irrational
/// weights.
void require_fractions_if_exact(Job& job, const Analysis& analysis);

}  // namespace tmix::cli
