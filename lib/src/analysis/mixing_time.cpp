#include "tmix/analysis/mixing_time.hpp"

#include <fmt/core.h>

#include "analysis/balls.hpp"
#include "analysis/blocks/evolve.hpp"
#include "analysis/blocks/products.hpp"
#include "analysis/mixing/powers.hpp"
#include "analysis/mixing/search.hpp"
#include "analysis/whole_chain.hpp"
#include "tmix/analysis/operator.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

/// Roughly how long a method may take if it only adds digits to an answer that already has eight.
constexpr double refinement_seconds = 60;
/// And how long at all: about ten days.
constexpr double max_seconds = 1e6;

/// Chooses methods, cheapest first, until the bracket is as narrow as it is promised to be. The
/// choices rest on estimated work, never on a clock or the threads, so they are always the same.
class Planner {
 public:
  Planner(Search& search, bool all_starts)
      : search_(search),
        analysis_(search.analysis),
        n_(analysis_.size()),
        all_starts_(all_starts) {}

  void run() {
    if (n_ <= small_chain) {
      attempt(search_by_squaring<double>);
    } else {
      attempt([&](Search& /*search*/) { run_large(); });
    }
    refine();
    if (!search_.high && obstacle_) std::rethrow_exception(obstacle_);
  }

 private:
  void attempt(const std::function<void(Search&)>& method) {
    if (search_.settled()) return;
    try {
      method(search_);

    } catch (const LimitError&) {
      obstacle_ = std::current_exception();
    }
  }

  bool narrow() const {
    return search_.high && (*search_.high - search_.low) * 100'000'000 <= search_.low;
  }

  void run_large() {
    const Operator::Facts& facts = chain_operator(analysis_).facts();
    const Estimate& abs_gap = gaps(analysis_).abs_gap;
    const double gap = abs_gap.digits() > 0 ? to_double(abs_gap) : to_double(abs_gap.error);
    const bool known = gap < 2;
    const double eps = std::min(norm_limit(search_), 1.0);
    // Without a gap, hope for a fast chain unless squaring is cheap whatever it is.
    const double steps = known ? (2 - std::log(std::max(eps, 1e-300))) / gap : 1e4;

    if (steps > 1e10) attempt(search_by_wells);
    if (narrow()) return;
    if (facts.reversible && abs_gap.digits() > 5 && (gap < 2e-3 || eps < 1e-8) && n_ > 300) {
      attempt(search_by_slow_modes);
    }
    if (steps > 1e7 && !narrow()) attempt(search_by_wells);
    if (narrow()) return;

    const auto open = static_cast<double>(search_.open_starts().size());
    const bool screen = !all_starts_ && open > 400 && can_screen(search_);
    const double products = products_to_evolve(facts, steps, 1);
    const double starts = screen ? 250 : std::max(open, 4.0);
    const double evolving = starts * products * facts.work * 1e-10;
    const double levels = std::log2(steps) + 2;
    const double squaring = analysis_.context().fits(8 * (levels + 4) * n_ * n_)
                                ? levels * std::pow(n_, 3) * seconds_per_term<double>()
                                : HUGE_VAL;
    std::array<std::pair<double, void (*)(Search&)>, 2> methods{
        {{evolving, screen ? search_by_screen : search_by_evolution},
         {squaring, search_by_squaring<double>}}};
    if (squaring < evolving) std::swap(methods[0], methods[1]);
    if (methods[0].first > max_seconds && !search_.high) {
      throw LimitError(fmt::format(
          "following {} states for about {:.0e} steps would take {:.0e} s; the limit is {:.0e} s",
          n_, steps, methods[0].first, max_seconds));
    }
    for (const auto& [seconds, method] : methods) {
      const double allowed = !search_.high                   ? max_seconds
                             : &method == &methods[0].second ? 10 * refinement_seconds
                                                             : refinement_seconds;
      if (needs_more() && seconds < allowed) attempt(method);
    }
  }

  /// A bracket of a step or two is a tie, which is for refine().
  bool needs_more() const {
    return !narrow() && !(search_.high && *search_.high - search_.low <= 2);
  }

  /// Wide floats, then fractions, where they are affordable.
  void refine() {
    if (search_.settled() || (n_ > small_chain && narrow() && *search_.high - search_.low > 2))
      return;
    if (!search_.high) attempt(search_by_wells);
    // A large chain is not promised more than a narrow bracket.
    const double allowed = n_ > small_chain && narrow() ? 1 : refinement_seconds;
    const auto columns = [&] { return static_cast<double>(search_.open_starts().size()); };
    const auto few_steps = [&] { return search_.high && *search_.high - search_.low <= 16; };
    const long eps_bits = std::max(0L, -binary_exponent(Wide(search_.eps)));
    const long pi_bits = -binary_exponent(equilibrium(analysis_).smallest);

    for (int round = 0; round < 4 && !search_.settled(); ++round) {
      // Without an upper bound, the gap says how many digits t will have.
      const Estimate t_rel = search_.high ? Estimate{} : gaps(analysis_).relaxation_time();
      const Integer t =
          search_.high.value_or(search_.low + floor_integer(t_rel.value * (2 + eps_bits)) + 1);
      const long bits =
          bit_length(t) + (is_variation(search_.distance) ? 0 : pi_bits) + (80L << round);
      double by_modes = HUGE_VAL, by_steps = HUGE_VAL;
      const long mode_bits = bits + bit_length(t) + eps_bits + pi_bits / 2;
      if (const WidePrecision precision(mode_bits); equilibrium(analysis_).reversible && t > 1000) {
        by_modes = 30 * std::pow(n_, 3) * seconds_per_term<Wide>();
      }
      if (const WidePrecision precision(bits + eps_bits); few_steps() || !search_.high) {
        by_steps = seconds_to_advance<Wide>(analysis_, columns(), t) * (search_.high ? 1 : 3);
      }
      const WidePrecision precision(bits + (is_variation(search_.distance) ? 0 : eps_bits));
      const double by_squaring =
          static_cast<double>(bit_length(t)) * std::pow(n_, 3) * seconds_per_term<Wide>();
      if (by_modes < std::min({by_steps, by_squaring, allowed})) {
        const WidePrecision finer(mode_bits);
        attempt(search_by_wide_modes);
      }
      if (few_steps() ? by_steps < allowed : by_steps < std::min(by_squaring, allowed)) {
        const WidePrecision finer(bits + eps_bits);
        attempt(search_by_stepping<Wide>);
      } else if (by_squaring < allowed * (narrow() ? 1 : 10)) {
        attempt(search_by_squaring<Wide>);
      }
      if (round == 0 && few_steps() &&
          seconds_to_advance<Rational>(analysis_, columns(), *search_.high) < allowed) {
        try {
          attempt(search_by_stepping<Rational>);
        } catch (const IrrationalError&) {  // More bits may still decide it.
        }
      }
    }
  }

  Search& search_;
  const Analysis& analysis_;
  Index n_;
  bool all_starts_;
  std::exception_ptr obstacle_;
};

/// A state on a cycle of transient states that `start` (or any state) can reach.
std::optional<Index> lingering_state(const Analysis& analysis, std::optional<Index> start) {
  const Classes& classes = analysis.classes();
  std::vector<bool> reached(analysis.size(), !start);
  std::vector<Index> waiting = start ? std::vector{*start} : every_state(analysis.size());
  std::optional<Index> found;
  while (!waiting.empty() && !found) {
    const Index x = waiting.back();
    waiting.pop_back();
    if (classes.class_of[x] == classes.closed.front().id) continue;
    for_row(analysis.matrix(), x, [&](Index y, double /*entry*/) {
      if (classes.class_of[y] == classes.class_of[x]) found = x;
      if (!reached[y]) waiting.push_back(y);
      reached[y] = true;
    });
  }
  return found;
}

std::optional<MixingTime> never_mixes(const Analysis& analysis, const MixingOptions& options) {
  const Classes& classes = analysis.classes();
  const auto name = [&](const ClosedClass& closed) {
    return analysis.source().name(closed.states.front());
  };
  MixingTime result;
  result.method = "classes";
  result.status = MixingStatus::reducible;
  if (classes.closed.size() > 1) {
    result.reason =
        fmt::format("{} closed classes: {} and {} cannot reach each other", classes.closed.size(),
                    name(classes.closed[0]), name(classes.closed[1]));
    return result;
  }
  if (!classes.mixes()) {
    result.status = MixingStatus::periodic;
    result.reason =
        fmt::format("period {0}: the chain returns to {1} only after a multiple of {0} steps",
                    classes.closed[0].period, name(classes.closed[0]));
    return result;
  }
  if (classes.irreducible() ||
      (options.distance != Distance::l2 && options.distance != Distance::kl))
    return std::nullopt;
  const std::optional<Index> lingering = lingering_state(analysis, options.start);
  if (!lingering) return std::nullopt;
  result.reason =
      fmt::format("this distance stays infinite: {} is transient but keeps some mass for ever",
                  analysis.source().name(*lingering));
  return result;
}

/// A bound that costs one pass over P: the chain is far until it can have reached most of π.
void bound_by_reach(Search& search) {
  const auto& law = search.analysis.cache().law;
  // After an interrupt there is no time to build an unstored P.
  if (!law || !is_variation(search.distance) || search.analysis.cache().matrix.rows() == 0) return;
  Index rarest = 0;
  law->pi.minCoeff(&rarest);
  const Index from = search.start.value_or(rarest);
  for (long t = 0; const double mass : ball_totals(search.analysis.matrix(), from, law->pi)) {
    if (2 * (1 - mass) > norm_limit(search) + 1e-6) search.found_far(t++, from);
  }
}

/// Whether no law is further than ε from π.
bool always_within(const MixingOptions& options) {
  if (options.distance == Distance::l2 || options.distance == Distance::kl) return false;
  return options.eps.exact() >= (options.distance == Distance::l1 ? 2 : 1);
}

}  // namespace

MixingTime mixing_time(const Analysis& analysis, const MixingOptions& options) {
  if (sgn(options.eps.exact()) <= 0)
    throw InputError("eps must be positive, not " + to_string(options.eps.exact()));
  if (options.start && (*options.start < 0 || *options.start >= analysis.size())) {
    throw InputError("the start is not a state of the chain");
  }
  if (auto verdict = never_mixes(analysis, options)) return *std::move(verdict);

  const WidePrecision precision(WidePrecision::standard);
  if (const WholeMixing* const whole = whole_mixing(analysis)) return whole->mixing_time(options);
  Search search{analysis, options.distance, options.eps.exact(),
                options.start ? options.start : analysis.source().representative_start()};
  MixingTime result;
  try {
    if (analysis.size() == 1) search.found_mixed(0, "one state");
    if (always_within(options)) search.found_mixed(0, "classes");
    if (!search.settled()) Planner(search, options.all_starts).run();
  } catch (const Interrupted& interruption) {
    if (search.low == 0) bound_by_reach(search);
    result.interrupted = !search.settled();
    result.reason = interruption.what();
  }
  result.low = search.low;
  result.high = search.high;
  if (search.high) result.t = (search.low + *search.high + 1) / 2;
  result.worst_start = search.worst;
  result.method = search.method;
  result.failure_probability = search.failure_probability;
  if (search.settled()) {
    result.reason.clear();
  } else {
    result.status = MixingStatus::bracket;
    if (!result.interrupted)
      result.reason = "the distance is too close to eps to be told apart over this range";
  }
  return result;
}

}  // namespace tmix
