// Every distance is convex, so the chain of the levels is never further from π than the whole one.

#include "exact/lumping/worst_start.hpp"

#include <fmt/core.h>

#include "analysis/cache.hpp"
#include "analysis/mixing/law_block.hpp"
#include "analysis/mixing/powers.hpp"
#include "exact/lumping/start_bounds.hpp"
#include "tmix/base/error.hpp"
#include "tmix/base/parallel.hpp"

namespace tmix {
namespace {

/// Roughly how long the starts that are not ruled out may take.
constexpr double max_seconds = 3600;
/// Beyond this many steps the slow modes take over, whose cost does not grow.
constexpr double max_steps = 2e4;

/// The chain seen from the words of one level.
class View {
 public:
  View(const LevelChain& chain, Index start)
      : cells_(
            std::make_shared<CellChain>(chain.levels, cut(chain, start), chain.analysis.context())),
        analysis_(cells_, chain.analysis.context()),
        start_(start) {}

  static double seconds(const LevelChain& chain, std::span<const Index> starts, const Integer& t) {
    const double per_state = 1e-6 + 1e-9 * (4 * chain.levels->grid().axes() + 1) *
                                        (t < max_steps ? t.get_d() : max_steps);
    // Hard constraints thin out the cells as they do the levels.
    const double admitted = static_cast<double>(chain.uncut->size()) / chain.levels->grid().size();
    double states = 0;
    for (const Index start : starts) states += CellChain::states(*chain.levels, cut(chain, start));
    return states * admitted * per_state;
  }

  /// Whether plain steps, which need no gap, show it to be within ε by t.
  bool quickly_mixed(const MixingOptions& options, const Integer& t) const {
    if (t > max_steps) return false;
    const Index start = cells_->start();
    LawBlock law(chain_operator(analysis_), {&start, 1}, {}, analysis_.context());
    law.advance(t.get_si());
    return judge(law.distances(options.distance).front(), options.eps.exact()) == Verdict::mixed;
  }

  MixingTime mixing_time(MixingOptions options) const {
    options.start = cells_->start();
    MixingTime time = tmix::mixing_time(analysis_, options);
    if (time.worst_start) time.worst_start = start_;
    return time;
  }

  std::vector<CurvePoint> curve(CurveOptions options) const {
    options.start = cells_->start();
    std::vector<CurvePoint> points = distance_curve(analysis_, options);
    for (CurvePoint& point : points) point.start = start_;
    return points;
  }

 private:
  static Counts cut(const LevelChain& chain, Index start) {
    return chain.levels->grid().counts(chain.uncut->level(start));
  }

  std::shared_ptr<const CellChain> cells_;
  Analysis analysis_;
  Index start_;
};

std::vector<Index> distinct_starts(const LevelChain& chain) {
  const std::vector<Index> representative = chain.levels->representatives();
  std::vector<Index> starts = every_state(chain.uncut->size());
  std::erase_if(starts, [&](Index state) {
    return representative[chain.uncut->level(state)] != chain.uncut->level(state);
  });
  return starts;
}

/// No law is further from π than this.
double farthest(Distance distance) {
  if (distance == Distance::l2 || distance == Distance::kl) return HUGE_VAL;
  return distance == Distance::l1 ? 2 : 1;
}

/// The starts that may be further than ε at time t, the most suspect last.
std::vector<Index> suspects(const LevelChain& chain, StartBounds& bounds, std::vector<Index> starts,
                            const Integer& t, const Rational& eps) {
  const double seconds = std::min(max_seconds, View::seconds(chain, starts, t));
  const std::vector<double> upper = bounds.upper(starts, {t}, seconds).front();
  std::multimap<double, Index> open;
  for (std::size_t j = 0; j < starts.size(); ++j) {
    if (!(Wide(upper[j]) <= Wide(eps))) open.emplace(upper[j], starts[j]);
  }
  starts.clear();
  for (const auto& [bound, start] : open) starts.push_back(start);
  return starts;
}

/// Raises `time`, which is that of the levels, to cover every word.
void raise_to_worst(const LevelChain& chain, StartBounds& bounds, const MixingOptions& options,
                    MixingTime& time) {
  const Rational& eps = options.eps.exact();
  Integer checked = time.high.value();
  std::vector<Index> open = suspects(chain, bounds, distinct_starts(chain), checked, eps);
  if (const double seconds = View::seconds(chain, open, checked); seconds > max_seconds) {
    throw LimitError(
        fmt::format("t_mix is at least {}, but following the {} classes of starts that may be "
                    "slower would take "
                    "about {:.0e} s; the limit is {:.0f} s",
                    time.low->get_str(), open.size(), seconds, max_seconds));
  }
  for (const double all = static_cast<double>(open.size()); !open.empty() && time.high;) {
    chain.analysis.context().report("evolving starts", 1 - static_cast<double>(open.size()) / all);
    // A fixed number at once, so that the result does not depend on the threads.
    std::vector<std::optional<MixingTime>> slower(std::min<std::size_t>(2, open.size()));
    parallel_for(std::ssize(slower), [&](std::size_t i) {
      const View view(chain, open[open.size() - 1 - i]);
      if (!view.quickly_mixed(options, *time.low)) slower[i] = view.mixing_time(options);
    });
    open.resize(open.size() - slower.size());
    for (const auto& found : slower) {
      if (!found) continue;
      if (found->low > time.low) {
        time.low = found->low;
        time.worst_start = found->worst_start;
        time.method = found->method;
      }
      if (found->interrupted) throw Interrupted(found->reason);
      if (!found->reason.empty()) time.reason = found->reason;
      time.high = time.high && found->high ? std::max(time.high, found->high) : std::nullopt;
    }
    if (time.high > checked) open = suspects(chain, bounds, open, checked = *time.high, eps);
  }
}

/// Whether the words are so like their levels by then that a slightly smaller ε covers them all.
bool cover_by_levels(const LevelChain& chain, StartBounds& bounds, MixingOptions options,
                     MixingTime& time) {
  const Wide eps(options.eps.exact());
  const Wide excess = bounds.excess(*time.low);
  if (excess == 0) return true;
  if (!(excess * Wide(*time.low) < eps)) return false;
  options.eps = Rational(options.eps.exact() -
                         exact_value(std::max(excess, ldexp(eps, -64 - bit_length(*time.low)))));
  const MixingTime safe = mixing_time(chain.analysis, options);
  if (safe.interrupted) throw Interrupted(safe.reason);
  if (!safe.high || *safe.high - *time.high > *time.high - *time.low) return false;
  time.high = safe.high;
  time.failure_probability = safe.failure_probability;
  return true;
}

/// Keeps the larger distance, with an error that allows for either.
void take_larger(CurvePoint& point, const CurvePoint& other) {
  const Estimate &a = point.distance, &b = other.distance;
  if (a.exact && b.exact) {
    if (*b.exact > *a.exact) point = other;
    return;
  }
  const Wide upper = std::max(a.value + a.error, b.value + b.error);
  const Wide lower = std::max(a.value - a.error, b.value - b.error);
  if (b.value - b.error > a.value + a.error || (b.value > a.value && b.error <= a.error))
    point = other;
  const Wide& value = point.distance.value;
  point.distance.error = std::max({point.distance.error, upper - value, value - lower});
}

}  // namespace

MixingTime worst_mixing_time(const LevelChain& chain, const MixingOptions& options) {
  if (options.start) return View(chain, *options.start).mixing_time(options);
  MixingTime time = mixing_time(chain.analysis, options);
  if (!time.low || Wide(options.eps.exact()) >= farthest(options.distance)) return time;
  try {
    if (time.interrupted) throw Interrupted(time.reason);
    StartBounds bounds(*chain.uncut, chain.analysis, options.distance);
    if (time.high && !cover_by_levels(chain, bounds, options, time)) {
      time.failure_probability = 0;
      raise_to_worst(chain, bounds, options, time);
    }
  } catch (const Interrupted& interruption) {
    time.interrupted = true;
    time.reason = interruption.what();
    time.high.reset();
  }
  time.status = time.low == time.high ? MixingStatus::ok : MixingStatus::bracket;
  if (time.status == MixingStatus::ok) time.reason.clear();
  time.t.reset();
  if (time.high) time.t = (*time.low + *time.high + 1) / 2;
  return time;
}

std::vector<CurvePoint> worst_curve(const LevelChain& chain, const CurveOptions& options) {
  if (options.start) return View(chain, *options.start).curve(options);
  std::vector<CurvePoint> asked = distance_curve(chain.analysis, options);
  std::map<Integer, CurvePoint> points;
  for (const CurvePoint& point : asked) points.emplace(point.t, point);

  // A start that cannot be further than this is allowed for in the error.
  const auto bar = [&](const Integer& t) {
    const Estimate& known = points.at(t).distance;
    return known.value * (options.exact ? 1 - 1e-15 : 1 + ten_digits / 4);
  };
  const auto allow = [&](const Integer& t, const Wide& upper) {
    Estimate& known = points.at(t).distance;
    if (!options.exact) known.error = std::max(known.error, upper - known.value);
  };
  StartBounds bounds(*chain.uncut, chain.analysis, options.distance);
  std::vector<Integer> times;
  std::vector<Wide> ceilings;
  for (const auto& [t, point] : points) {
    const Wide ceiling = std::min(point.distance.value + point.distance.error + bounds.excess(t),
                                  Wide(farthest(options.distance)));
    if (ceiling <= bar(t)) {
      allow(t, ceiling);
    } else {
      times.push_back(t);
      ceilings.push_back(ceiling);
    }
  }
  const std::vector<Index> starts = distinct_starts(chain);
  const double seconds = times.empty() ? 0 : View::seconds(chain, starts, times.back());
  const auto upper = bounds.upper(starts, times, std::min(max_seconds, seconds));

  std::map<Index, std::vector<Integer>> open_times;
  for (std::size_t i = 0; i < times.size(); ++i) {
    std::vector<Index> open;
    Wide cleared = 0, highest = 0;
    for (std::size_t j = 0; j < starts.size(); ++j) {
      const Wide bound = std::min(Wide(upper[i][j]), ceilings[i]);
      highest = std::max(highest, bound);
      bound <= bar(times[i]) ? void(cleared = std::max(cleared, bound)) : open.push_back(starts[j]);
    }
    const double needed = View::seconds(chain, open, times[i]);
    const bool close = within({highest, highest - points.at(times[i]).distance.value}, 1e-6);
    if (needed > (close ? 30 : max_seconds) && !options.exact &&
        within({highest, highest - bar(times[i])}, 0.01)) {
      allow(times[i], highest);
      continue;
    }
    if (needed > max_seconds) {
      throw LimitError(fmt::format(
          "following the {} classes of starts that may be the worst at t = {} would take about "
          "{:.0e} s; the limit is {:.0f} s",
          open.size(), times[i].get_str(), needed, max_seconds));
    }
    allow(times[i], cleared);
    for (const Index start : open) open_times[start].push_back(times[i]);
  }

  const std::vector<std::pair<Index, std::vector<Integer>>> jobs(open_times.begin(),
                                                                 open_times.end());
  std::vector<std::vector<CurvePoint>> curves(jobs.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(std::ssize(jobs), [&](std::size_t i) {
    curves[i] =
        View(chain, jobs[i].first)
            .curve({.steps = jobs[i].second, .distance = options.distance, .exact = options.exact});
    chain.analysis.context().report("evolving starts",
                                    static_cast<double>(++done) / static_cast<double>(jobs.size()));
  });
  for (const auto& curve : curves) {
    for (const CurvePoint& point : curve) take_larger(points.at(point.t), point);
  }
  for (CurvePoint& point : asked) point = points.at(point.t);
  return asked;
}

}  // namespace tmix
