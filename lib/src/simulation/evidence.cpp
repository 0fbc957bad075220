#include "simulation/evidence.hpp"

#include <algorithm>
#include <utility>

#include "base/logarithms.hpp"

namespace tmix {
namespace {

constexpr double least_expected = 10;

/// 4, 16, …, about 10⁹.
double strength(std::size_t k) { return std::ldexp(4, 2 * static_cast<int>(k)); }
/// ±8, ±4, …, ±1/512.
double tilt(std::size_t k) { return std::ldexp(k % 2 == 0 ? 8 : -8, -static_cast<int>(k / 2)); }

/// ln of a (a + 1) … (a + n − 1).
double log_rising(double a, double n) { return n == 0 ? 0 : log_gamma(a + n) - log_gamma(a); }

double log_mean(std::span<const double> logs) {
  double sum = -HUGE_VAL;
  for (const double value : logs) sum = log_sum(sum, value);
  return sum - std::log(static_cast<double>(logs.size()));
}

/// A sum of probabilities may round to 1 while something else is still possible.
double below_one(double probability) { return std::min(probability, 1 - 1e-14); }

/// ln of the chance of one sequence with `hits` hits and `misses` misses.
double log_likelihood(double hits, double misses, double p) {
  return (hits > 0 ? hits * std::log(p) : 0) + (misses > 0 ? misses * std::log1p(-p) : 0);
}

}  // namespace

void Evidence::add(Index row, std::span<const Outcome> outcomes, double planned) {
  std::int64_t draws = 0;
  double marks = 0, share = 0;
  for (const Outcome& outcome : outcomes) {
    draws += outcome.count;
    marks += outcome.marked ? static_cast<double>(outcome.count) : 0;
    share += outcome.marked ? outcome.probability : 0;
  }
  Cell pool;
  for (const auto& [state, probability, count, marked] : outcomes) {
    const Cell cell{row, state, 1, probability, count, draws};
    if (probability * planned >= least_expected) {
      add_cell(cell);
    } else if (pool.states == 0) {
      pool = cell;
    } else {
      ++pool.states;
      pool.probability += probability;
      pool.count += count;
    }
    if (pool.probability * planned >= least_expected) add_cell(std::exchange(pool, {}));
  }
  if (pool.states > 0) add_cell(pool);
  if (draws == 0) return;

  const auto n = static_cast<double>(draws);
  share = std::min(share, 1.0);
  for (std::size_t k = 0; k < diffuse_.size(); ++k) diffuse_[k] -= log_rising(strength(k), n);
  for (std::size_t k = 0; k < tilted_.size(); ++k) {
    tilted_[k] += tilt(k) * marks - n * std::log1p(share * std::expm1(tilt(k)));
  }
  draws_ += draws;
  marks_ += marks;
  expected_marks_ += n * share;
  mark_variance_ += n * share * (1 - share);
}

void Evidence::add_cell(const Cell& cell) {
  ++cells_;
  const auto hits = static_cast<double>(cell.count), n = static_cast<double>(cell.draws);
  const double p = below_one(cell.probability), as_given = log_likelihood(hits, n - hits, p);
  single_ = log_sum(
      single_, log_rising(0.5, hits) + log_rising(0.5, n - hits) - log_rising(1, n) - as_given);
  for (std::size_t k = 0; k < diffuse_.size() && hits > 0; ++k) {
    diffuse_[k] += log_rising(strength(k) * p, hits) - hits * std::log(p);
  }
  if (n == 0) return;
  const double surprise = log_likelihood(hits, n - hits, hits / n) - as_given;
  if (surprise <= witness_surprise_) return;
  witness_surprise_ = surprise;
  witness_ = cell;
}

double Evidence::p_value() const {
  if (draws_ == 0) return 1;
  const std::array parts = {single_ - std::log(cells_), log_mean(diffuse_), log_mean(tilted_)};
  // An upper bound stays one when it is raised to the range of a double.
  return std::clamp(std::exp(-log_mean(parts)), 1e-300, 1.0);
}

double Evidence::resolution() const {
  // The alarm goes at 6.4 standard deviations, and two more leave a chance of 2% to miss it.
  return (8.5 * std::sqrt(mark_variance_) + 10) / static_cast<double>(draws_);
}

}  // namespace tmix
