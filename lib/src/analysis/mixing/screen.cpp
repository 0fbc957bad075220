#include "analysis/mixing/screen.hpp"

#include "analysis/cache.hpp"

namespace tmix {
namespace {

constexpr double total_failure_probability = 1e-12;

/// Total variation may use any weight. This much, spread evenly over π, keeps rare and transient
/// states within range.
double weight_floor(Distance distance) { return is_variation(distance) ? 0.01 : 0; }

}  // namespace

bool Screen::applies(const Analysis& analysis, Distance distance, double limit) {
  const bool weights_in_range =
      chain_operator(analysis).facts().pi_min > 1e-50 && analysis.classes().irreducible();
  return distance != Distance::separation && (is_variation(distance) || weights_in_range) &&
         limit > 1e-25 && analysis.context().fits(Sketch::bytes(analysis.size(), Sketch::growth));
}

Screen::Screen(const Analysis& analysis, Distance distance, std::int64_t time, double limit,
               double decay)
    : analysis_(analysis),
      distance_(distance),
      sketch_(
          chain_operator(analysis),
          chain_operator(analysis).facts().pi.array() + weight_floor(distance) / analysis.size(),
          time, std::min(limit, 1.0), decay, analysis.context()) {
  sketch_.grow();
}

std::vector<Index> Screen::survivors(std::span<const Index> starts, std::int64_t time, double limit,
                                     double& failure_probability) {
  const Operator& op = chain_operator(analysis_);
  const Context& context = analysis_.context();
  const Index n = op.size();
  limit *= 1 - 1e-9;
  sketch_.advance_to(time);
  std::vector<Suspect> suspects;
  for (const Index x : starts) suspects.push_back({x, 0});

  // The time is now fixed, and the directions do not depend on the tests, so the rounds' chances of
  // failure add up.
  double spent = 0, missed = HUGE_VAL;
  for (double chance = total_failure_probability / 2;; chance /= 2) {
    failure_probability += chance;
    const Vector<double> residuals = sketch_.residual_bounds(chance);
    for (Suspect& suspect : suspects)
      suspect.slack = std::sqrt(1 + weight_floor(distance_)) * residuals[suspect.state];

    const Index more =
        std::max(Sketch::growth, sketch_.rank() / 2 / Sketch::growth * Sketch::growth);
    const Index next_rank = sketch_.rank() + more;
    // In multiply-adds of the block kernel, which dense products do about three times as fast.
    const auto t = static_cast<double>(time);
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
             (sketch_.rank() < 100 ? 1 : 5) * spent < to_finish;
    };
    const bool last = next_rank > std::min(n / 4, 1024) ||
                      !context.fits(Sketch::bytes(n, next_rank)) || !worth_growing();
    is_variation(distance_) ? sift(sketch_.model(), suspects, limit, last, context)
                            : sift_l2(sketch_.model(), suspects, limit);
    if (last || !worth_growing()) break;
    while (sketch_.rank() < next_rank) sketch_.grow();
  }
  std::vector<Index> left;
  left.reserve(suspects.size());
  for (const Suspect& suspect : suspects) left.push_back(suspect.state);
  return left;
}

}  // namespace tmix
