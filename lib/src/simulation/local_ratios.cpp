#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "simulation/locator.hpp"
#include "simulation/single_checks.hpp"

namespace tmix {
namespace {

/// About this many ratios are worked out exactly, which is all of them for a thousand states.
constexpr double most_ratios = 60'000;

bool agree(double given, double defined) {
  return (given == 0) == (defined == 0) && std::abs(given - defined) <= 1e-8 * defined + 1e-200;
}

/// A witness, or nothing.
std::string disagreement(const LocalRatios& ratios) {
  std::vector<double> weights(ratios.defined.size());
  round_in_proportion(ratios.defined, weights);
  const bool extreme = std::ranges::any_of(
      ratios.defined, [](const Weight& ratio) { return ratio.to<double>() > 1e200; });
  const double total = std::reduce(weights.begin(), weights.end());
  const double given_total = std::reduce(ratios.conditional.begin(), ratios.conditional.end());
  for (std::size_t value = 0; value < weights.size(); ++value) {
    const double defined = ratios.defined[value].to<double>();
    // Either end of the range stands for everything beyond it.
    if (!agree(std::min(ratios.ratio[value], 1e200), std::min(defined, 1e200))) {
      return fmt::format("the ratio for the value {} is {:.10g}, but the weights give {:.10g}",
                         value, ratios.ratio[value], defined);
    }
    // So do conditional weights that are made of two such ratios.
    if (extreme) continue;
    const double chance = ratios.conditional[value] / given_total;
    if ((ratios.conditional[value] == 0) != (weights[value] == 0) ||
        !agree(std::max(chance, 1e-250), std::max(weights[value] / total, 1e-250))) {
      return fmt::format(
          "the conditional chance of the value {} is {:.10g}, but the weights give {:.10g}", value,
          chance, weights[value] / total);
    }
  }
  return {};
}

}  // namespace

TestResult test_local_ratios(const Analysis& analysis, const Simulator& chain) {
  TestResult result{"local_ratios", TestVerdict::passed};
  Locator locator(chain, analysis.source());
  const std::unique_ptr<Walker> walker = chain.walker();
  Random random(analysis.context().seed, probe_streams);
  const auto fails_at = [&](int site) {
    const std::optional<LocalRatios> ratios = walker->local_ratios(site);
    if (!ratios) {
      result = {result.name, TestVerdict::skipped, "the chain uses no local formulas"};
      return true;
    }
    result.samples += chain.values();
    const std::string witness = disagreement(*ratios);
    if (witness.empty()) return false;
    result.verdict = TestVerdict::failed;
    result.detail = fmt::format("at site {} of {}, {}", site, chain.name(walker->word()), witness);
    return true;
  };

  const double affordable = most_ratios / chain.sites() / chain.values();
  const auto probes = static_cast<Index>(std::min<double>(analysis.size(), affordable + 2));
  for (Index probe = 0; probe < probes; ++probe) {
    analysis.context().report("checking local ratios", static_cast<double>(probe) / probes);
    walker->load(locator.word(probes == analysis.size() ? probe : random.below(analysis.size())));
    for (int site = 0; site < chain.sites(); ++site) {
      if (fails_at(site)) return result;
    }
    // A model's caches may be right when loaded and go wrong as it moves.
    walker->advance(8, random);
    if (locator.find(walker->word()) && fails_at(probe % chain.sites())) return result;
  }
  return result;
}

}  // namespace tmix
