
#include "analysis/cache.hpp"
#include "analysis/eigen/chain_roots.hpp"
#include "analysis/eigen/cold_gaps.hpp"
#include "analysis/eigen/mode_search.hpp"

#include "analysis/well_chain.hpp"
#include "analysis/whole_chain.hpp"
#include "tmix/analysis/spectrum.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

Gaps unknown_gaps() { return {Estimate::unknown(), Estimate::unknown(), "none"}; }

Wide modulus(const Root& root) { return sqrt(root.re * root.re + root.im * root.im); }

/// 1 − the largest `size` of a root.
Estimate gap_to_one(const Roots& roots, const auto& size) {
  if (roots.empty()) return Estimate::unknown();
  const Root& top = *std::ranges::max_element(roots, {}, size);
  Wide error = top.error;
  for (const Root& root : roots) error = std::max(error, size(root) + root.reach - size(top));
  return {1 - size(top), error};
}

Gaps from_roots(const Roots& roots, const std::string& method) {
  return {gap_to_one(roots, [](const Root& root) { return root.re; }), gap_to_one(roots, modulus),
          method};
}

/// Tries one method after another, keeping the best estimate of each gap.
class GapFinder {
 public:
  explicit GapFinder(const Analysis& analysis)
      : analysis_(analysis), n_(analysis.size()), wanted_(n_ <= 100 ? 2e-12 : ten_digits) {
    if (!analysis.classes().mixes()) best_.abs_gap = Estimate::of(0);
  }

  Gaps find() {
    const bool reversible = equilibrium(analysis_).reversible;
    const bool dense = n_ <= (reversible ? 100 : dense_block);
    if (dense) attempt([&] { return from_roots(chain_roots(analysis_), "dense"); });
    attempt([&] { return in_wide_floats(0.2); });
    if (!enough(best_) && chain_operator(analysis_).facts().least_escape < 1e-5)
      attempt([&] { return by_wells(); });
    if (reversible) attempt([&] { return by_modes(); });
    if (!reversible && !dense) attempt([&] { return by_arnoldi(); });
    if (std::max(best_.gap.value, best_.abs_gap.value) < 0.01) {
      attempt([&] { return by_wells(); });
      attempt([&] { return by_general_inverse(reversible); });
    }
    if (!dense && n_ <= 2500) attempt([&] { return from_roots(chain_roots(analysis_), "dense"); });
    attempt([&] { return in_wide_floats(n_ <= small_chain ? 30 : 5); });
    return best_;
  }

 private:
  bool enough(const Gaps& gaps) const {
    return within(gaps.gap, wanted_) && (within(gaps.abs_gap, wanted_) || best_.abs_gap.error == 0);
  }

  void attempt(const std::function<Gaps()>& method) {
    if (enough(best_)) return;
    try {
      const Gaps found = method();
      if (found.abs_gap.error < best_.abs_gap.error) best_.abs_gap = found.abs_gap;
      if (!(found.gap.error < best_.gap.error)) return;
      best_.gap = found.gap;
      best_.method = found.method;
    } catch (const LimitError&) {  // What no method finds is reported as unknown.
    }
  }

  Gaps in_wide_floats(double seconds) const {
    Gaps found = unknown_gaps();
    wide_chain_roots(analysis_, seconds, [&](const Roots& roots) {
      found = from_roots(roots, "dense");
      return enough(found);
    });
    return found;
  }

  Gaps by_modes() const {
    const ModeSearch* const top = best_search(analysis_, 1);
    if (top == nullptr) return unknown_gaps();
    const Estimate gap{top->modes().front().rate, top->modes().front().error};
    return {gap, with_bottom(gap), top->method()};
  }

  /// The absolute gap of a reversible chain.
  Estimate with_bottom(const Estimate& gap) const {
    const double rate = to_double(gap);
    // A tie, as for transpositions, is within the error that the gap has anyway.
    const double bottom_gap = 1 + chain_operator(analysis_).facts().spectrum_floor;
    if (best_.abs_gap.error == 0 || bottom_gap >= rate - to_double(gap.error)) return gap;
    const ModeSearch* const bottom = best_search(analysis_, -1, rate);
    if (bottom == nullptr) return Estimate::unknown();
    if (bottom->modes().empty()) return gap;
    const Mode& other = bottom->modes().front();
    return {std::min(gap.value, Wide(other.rate)), other.rate + other.error < rate
                                                       ? Wide(other.error)
                                                       : std::max(gap.error, Wide(other.error))};
  }

  Gaps by_arnoldi() const {
    Roots roots;
    if (analysis_.classes().mixes()) roots = chain_roots(analysis_, Extreme::modulus, 1);
    Gaps found = from_roots(roots, "arnoldi");
    // A positive eigenvalue of largest modulus also has the largest real part.
    if (!roots.empty() && found.gap.value == found.abs_gap.value) return found;
    found.gap = Estimate::unknown();
    try {
      found.gap = from_roots(chain_roots(analysis_, Extreme::real_part, 1), "").gap;
    } catch (const ConvergenceError&) {  // The absolute gap stands.
    }
    return found;
  }

  Gaps by_wells() const {
    const WellChain* const wells = well_chain(analysis_);
    if (wells == nullptr || wells->slowest < 1e6 * wells->wait) return unknown_gaps();
    const ReducedChain reduced = reduce(*wells, wells->slowest, analysis_.context());
    const Estimate& small = gaps(reduced.analysis).gap;
    Estimate gap{small.value / reduced.step, small.error / reduced.step};
    gap.error += gap.value * (4 * reduced.wait * gap.value + 4 * wells->error);
    return {gap, gap, "wells"};
  }

  /// Whether the only eigenvalues close to the unit circle are those close to 1.
  bool far_from_periodic() const {
    return std::ranges::all_of(chain_roots(analysis_), [](const Root& root) {
      return abs(1 - root.re) + abs(root.im) < 1e-3 || modulus(root) + root.reach < 1 - 1e-9;
    });
  }

  Gaps by_general_inverse(bool reversible) const {
    const std::string method = "inverse iteration";
    if (reversible) {
      const Estimate gap = gaps_of_nearest_root(analysis_).real_part;
      return {gap, gap.digits() > 0 ? with_bottom(gap) : gap, method};
    }
    // Among more states than this, only an estimate from all the eigenvalues can rule out a
    // rotation.
    constexpr Index dense_inverse = 1000;
    if (n_ > dense_inverse && best_.gap.digits() < 3) return unknown_gaps();
    const GapsNearOne found =
        n_ > dense_inverse ? gaps_of_nearest_root(analysis_) : gaps_of_dense_inverse(analysis_);
    const auto agrees = [](const Estimate& known, const Estimate& finer) {
      return known.error < 1e-6 && abs(known.value - finer.value) <= known.error + finer.error;
    };
    // An eigenvalue far from 1 can have the larger modulus if the chain is nearly periodic.
    const bool no_rival =
        analysis_.cache().reduced || (agrees(best_.abs_gap, found.modulus) &&
                                      (best_.abs_gap.digits() >= 3 || far_from_periodic()));
    return {n_ <= dense_inverse || agrees(best_.gap, found.real_part) ? found.real_part
                                                                      : Estimate::unknown(),
            no_rival ? found.modulus : Estimate::unknown(), method};
  }

  const Analysis& analysis_;
  Index n_;
  double wanted_;
  Gaps best_ = unknown_gaps();
};

}  // namespace

Estimate Gaps::relaxation_time() const {
  if (abs_gap.value == 0 && abs_gap.error == 0) return {Wide::infinity(), 0};
  if (!(abs_gap.value > abs_gap.error)) return Estimate::unknown();
  return {1 / abs_gap.value, abs_gap.error / (abs_gap.value * (abs_gap.value - abs_gap.error))};
}

const Gaps& gaps(const Analysis& analysis) {
  auto& cached = analysis.cache().gaps;
  if (cached) return *cached;
  if (const WholeMixing* const whole = whole_mixing(analysis)) return cached.emplace(whole->gaps());
  if (analysis.size() == 1)
    return cached.emplace(Gaps{Estimate::of(1), Estimate::of(1), "one state"});
  if (analysis.classes().closed.size() > 1)
    return cached.emplace(Gaps{Estimate::of(0), Estimate::of(0), "classes"});
  const WidePrecision precision(WidePrecision::standard);
  return cached.emplace(GapFinder(analysis).find());
}

}  // namespace tmix
