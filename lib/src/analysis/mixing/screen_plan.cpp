#include "analysis/mixing/screen_plan.hpp"

#include "analysis/mixing/screen.hpp"

namespace tmix {
namespace {

constexpr Index most_rank = 700, most_tests = 256;

/// What one multiply-add of a dense product costs beside one of the block kernel, in floats.
constexpr double dense_float = 0.3, dense_double = 0.8;

/// How much a bound exceeds the residual itself.
double inflation(const Effort& effort) {
  return std::sqrt(effort.tests / chi_squared_lower_quantile(effort.tests, effort.chance()));
}

/// The quadratic forms of a round: for the L² norm and one anchor.
double cost_of_round(const Outlook& outlook, const Effort& effort) {
  return 2 * dense_double * (outlook.states + static_cast<double>(outlook.suspects)) * effort.rank *
         effort.rank;
}

double cost_of_rank(const Outlook& outlook, const Effort& from, const Effort& to) {
  const double added = to.rank - from.rank;
  const double per_state = 4 * dense_float * to.rank + 2 * dense_double * to.tests + 300;
  return added * (1.7 * outlook.evolution + per_state * outlook.states) +
         cost_of_round(outlook, to) / 2;
}

double cost_of_tests(const Outlook& outlook, const Effort& from, const Effort& to) {
  const double per_state = 3 * dense_double * to.rank + 100;
  return (to.tests - from.tests) * (2.5 * outlook.evolution + per_state * outlook.states);
}

double cost_to_finish(const Outlook& outlook, const Effort& effort) {
  const Effort& now = outlook.effort;
  const auto suspects = static_cast<double>(outlook.suspects);
  const bool same = effort.rank == now.rank && effort.tests == now.tests;
  if (same && outlook.sifted) return suspects * outlook.finish;
  const double share =
      std::pow(1.0 * now.rank / effort.rank, outlook.falloff) * inflation(effort) / inflation(now);
  const auto stay = std::ranges::count_if(outlook.bearable, [&](double b) { return !(b > share); });
  const double sift = std::min(outlook.states, 4000) * (dense_float * effort.rank + 4);
  return suspects * (sift + outlook.finish * static_cast<double>(stay) /
                                static_cast<double>(outlook.bearable.size())) +
         (same ? 0 : cost_of_round(outlook, effort));
}

}  // namespace

Effort Effort::with_more_rank() const {
  const Index more = std::max(Sketch::growth, rank / 2 / Sketch::growth * Sketch::growth);
  return {rank + more, tests, rank_step + 1, test_step};
}

Effort Effort::with_more_tests() const { return {rank, 2 * tests, rank_step, test_step + 1}; }

double Effort::chance() const {
  return std::ldexp(Screen::failure_probability, -3 - rank_step - test_step);
}

std::optional<Effort> next_effort(const Outlook& outlook,
                                  const std::function<bool(const Effort&)>& fits) {
  const Effort& now = outlook.effort;
  Effort best = now;
  // Forecasts are rough, so a plan must promise a clear gain.
  double least = 0.85 * cost_to_finish(outlook, now), growing = 0;
  for (Effort larger = now; larger.rank <= std::min(most_rank, outlook.states / 4);
       larger = larger.with_more_rank()) {
    for (Effort effort = larger; effort.tests <= most_tests && fits(effort);
         effort = effort.with_more_tests()) {
      const double cost =
          growing + cost_of_tests(outlook, now, effort) + cost_to_finish(outlook, effort);
      if (cost < least) std::tie(least, best) = std::pair(cost, effort);
    }
    growing += cost_of_rank(outlook, larger, larger.with_more_rank());
  }
  // Rank goes first, since what it gains is the less certain.
  if (best.rank > now.rank) return now.with_more_rank();
  if (best.tests > now.tests) return now.with_more_tests();
  return std::nullopt;
}

}  // namespace tmix
