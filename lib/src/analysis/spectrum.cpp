#include "tmix/analysis/spectrum.hpp"

#include "analysis/cache.hpp"
#include "analysis/eigen/chain_roots.hpp"
#include "analysis/eigen/mode_search.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

std::optional<Roots> slowest_roots(ModeSearch* search, Index count) {
  if (search == nullptr || !search->find_first(count)) return std::nullopt;
  Roots roots;
  for (const Mode& mode : search->modes())
    roots.push_back({1 - Wide(mode.rate), 0, mode.error, mode.error});
  return roots;
}

/// At least the `count` of largest real part.
Roots find_roots(const Analysis& analysis, Index count) {
  const Index n = analysis.size();
  if (n > dense_block && count < n / 20) {
    if (!equilibrium(analysis).reversible) return chain_roots(analysis, Extreme::real_part, count);
    if (auto roots = slowest_roots(&lanczos_search(analysis, 1), count)) return *roots;
    if (auto roots = slowest_roots(inverse_search(analysis, 1), count)) return *roots;
  }
  const auto accurate = [](const Roots& roots) {
    return std::ranges::all_of(roots, [](const Root& root) { return root.error < 1e-12; });
  };
  Roots roots = chain_roots(analysis);
  if (accurate(roots)) return roots;
  Roots wide = wide_chain_roots(analysis, n <= small_chain ? 30 : 5, accurate);
  return wide.empty() ? roots : wide;
}

}  // namespace

std::vector<Eigenvalue> spectrum(const Analysis& analysis, const SpectrumOptions& options) {
  if (options.top && *options.top < 1) throw InputError("top must be at least 1");
  const Index wanted = std::min(options.top.value_or(analysis.size()), analysis.size());
  const auto ones = static_cast<Index>(analysis.classes().closed.size());
  std::vector<Eigenvalue> result(std::min(ones, wanted), {Estimate::of(1), Estimate::of(0)});
  if (wanted <= ones) return result;

  Roots roots = find_roots(analysis, wanted - ones);
  std::ranges::stable_sort(
      roots, [](const Root& a, const Root& b) { return a.re != b.re ? a.re > b.re : a.im > b.im; });
  const bool real = analysis.cache().law && analysis.cache().law->reversible;
  for (const Root& root : std::span(roots).first(wanted - ones)) {
    result.push_back({{root.re, root.error}, {root.im, real ? Wide(0) : root.error}});
  }
  return result;
}

}  // namespace tmix
