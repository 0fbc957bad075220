#include "analysis/cache.hpp"
#include "analysis/mixing/crossing.hpp"
#include "analysis/mixing/sketch.hpp"

namespace tmix {
namespace {

constexpr double total_failure_probability = 1e-12;

}  // namespace

bool can_screen(const Search& search) {
  const Operator& op = chain_operator(search.analysis);
  const bool weights_in_range =
      op.facts().pi_min > 1e-50 && search.analysis.classes().irreducible();
  return !search.start && search.distance != Distance::separation &&
         (is_variation(search.distance) || weights_in_range) && search.eps > 1e-25 &&
         search.analysis.context().fits(Sketch::bytes(op.size(), Sketch::growth));
}

void search_by_screen(Search& search) {
  const Operator& op = chain_operator(search.analysis);
  const Context& context = search.analysis.context();
  const Index n = op.size();
  Crossings crossings(search);
  crossings.follow(crossings.likely_starts());

  // Total variation may use any weight. A floor keeps rare and transient states within range.
  const bool variation = is_variation(search.distance);
  const double floor = variation ? 0.01 : 0;
  const double limit = (1 - 1e-9) * norm_limit(search);
  Sketch sketch(op, op.facts().pi.array() + floor / n, search.low.get_si(), std::min(limit, 1.0),
                crossings.decay(), context);
  sketch.grow();
  crossings.follow(largest_rows(sketch.model()));
  sketch.advance_to(search.low.get_si());

  // The time is now fixed, and the directions do not depend on the tests, so the rounds' chances of
  // failure add up. A start that is dropped stays mixed at any later time.
  std::vector<Suspect> suspects;
  for (Index x = 0; x < n; ++x) {
    if (!crossings.followed(x)) suspects.push_back({x, 0});
  }
  double spent = 0, missed = HUGE_VAL;
  for (double chance = total_failure_probability / 2;; chance /= 2) {
    search.failure_probability += chance;
    const Vector<double> residuals = sketch.residual_bounds(chance);
    for (Suspect& suspect : suspects)
      suspect.slack = std::sqrt(1 + floor) * residuals[suspect.state];

    const Index more =
        std::max(Sketch::growth, sketch.rank() / 2 / Sketch::growth * Sketch::growth);
    const Index next_rank = sketch.rank() + more;
    // In multiply-adds of the block kernel, which dense products do about three times as fast.
    const auto t = static_cast<double>(search.low.get_si());
    const double per_start =
        op.facts().work * (op.facts().reversible ? std::min(t, 5 * std::sqrt(t)) : t);
    const double to_grow = 1.5 * more * per_start + 4.0 * n * next_rank * next_rank;
    spent += to_grow;
    // A chain that mixes in a few steps has no slow directions to find.
    const bool hopeless =
        residuals.mean() > std::max(2 * limit, 0.9 * std::exchange(missed, residuals.mean()));
    const auto worth_growing = [&] {
      const double to_finish = static_cast<double>(suspects.size()) * per_start;
      return !hopeless && 2 * to_grow < to_finish &&
             (sketch.rank() < 100 ? 1 : 5) * spent < to_finish;
    };
    const bool last = next_rank > std::min(n / 4, 1024) ||
                      !context.fits(Sketch::bytes(n, next_rank)) || !worth_growing();
    variation ? sift(sketch.model(), suspects, limit, last, context)
              : sift_l2(sketch.model(), suspects, limit);
    if (last || !worth_growing()) break;
    while (sketch.rank() < next_rank) sketch.grow();
  }
  std::vector<Index> survivors;
  for (const Suspect& suspect : suspects) survivors.push_back(suspect.state);
  crossings.follow(survivors);
  crossings.conclude("screen");
}

}  // namespace tmix
