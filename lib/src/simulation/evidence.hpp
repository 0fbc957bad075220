#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "tmix/base/rational.hpp"

namespace tmix {

/// A state that could be drawn, and how often it was.
struct Outcome {
  Index state;
  /// Positive.
  double probability;
  std::int64_t count;
  /// Whether it is in the one set whose chance matters most, such as that of the moves.
  bool marked;
};

/// Weighs counts against the laws that they should follow, one law for each row.
///
/// The evidence is the likelihood ratio of a mixture of alternatives, fixed in advance, to those
/// laws. If they are true it is a non-negative martingale of mean 1, so by Ville's inequality it
/// reaches 1/α with a chance of at most α. That holds at any number of draws, and also when the
/// draws decide which row is drawn from next, as in a trace. A χ² test has neither property. A
/// third of the mixture goes to each of three faults:
/// - one cell is off by any amount (Jeffreys' prior on its chance);
/// - all cells are off a little (Dirichlet priors about each law, of many strengths);
/// - the odds of the marked set are off by the same factor in every row.
class Evidence {
 public:
  /// One state, or rare ones pooled.
  struct Cell {
    Index row = 0;
    Index first_state = 0;
    Index states = 0;
    double probability = 0;
    std::int64_t count = 0;
    /// Of its row.
    std::int64_t draws = 0;
  };

  /// Outcomes that are expected fewer than ten times in `planned` draws are pooled. Neither that
  /// number, nor the marks, nor which rows are added may depend on the counts.
  void add(Index row, std::span<const Outcome> outcomes, double planned);

  double p_value() const;
  /// The cell that on its own is the most surprising.
  const Cell& witness() const { return witness_; }

  std::int64_t draws() const { return draws_; }
  /// The share of the draws that should have been marked, and that were.
  double exact_share() const { return expected_marks_ / static_cast<double>(draws_); }
  double sampled_share() const { return marks_ / static_cast<double>(draws_); }
  /// A difference between those two that would be found nearly every time.
  double resolution() const;

 private:
  void add_cell(const Cell& cell);

  // Logarithms of likelihood ratios: their sum over the cells, and one for each alternative.
  double single_ = -HUGE_VAL;
  std::array<double, 15> diffuse_{};
  std::array<double, 26> tilted_{};

  double cells_ = 0;
  Cell witness_;
  double witness_surprise_ = -1;
  std::int64_t draws_ = 0;
  double marks_ = 0, expected_marks_ = 0, mark_variance_ = 0;
};

}  // namespace tmix
