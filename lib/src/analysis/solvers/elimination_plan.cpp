#include "analysis/solvers/elimination_plan.hpp"

#include <Eigen/OrderingMethods>

namespace tmix {
namespace {

using Pattern = Eigen::SparseMatrix<float, Eigen::ColMajor, Index>;

void set_positions(EliminationPlan& plan) {
  for (Index i = 0; i < plan.size(); ++i) plan.position[plan.order[i]] = i;
}

/// Symmetric, with a full diagonal, by position.
Pattern symmetrised(std::span<const Index> offsets, const Index* columns,
                    const EliminationPlan& plan) {
  std::vector<Eigen::Triplet<float, Index>> entries;
  for (Index i = 0; i < plan.size(); ++i) {
    entries.emplace_back(i, i, 1);
    for (Index k = offsets[plan.order[i]]; k < offsets[plan.order[i] + 1]; ++k) {
      if (const Index j = plan.position[columns[k]]; j >= 0) {
        entries.emplace_back(i, j, 1);
        entries.emplace_back(j, i, 1);
      }
    }
  }
  Pattern pattern(plan.size(), plan.size());
  pattern.setFromTriplets(entries.begin(), entries.end());
  return pattern;
}

}  // namespace

std::optional<EliminationPlan> plan_elimination(std::span<const Index> offsets,
                                                const Index* columns,
                                                const std::vector<bool>& absorbing,
                                                double max_entries) {
  EliminationPlan plan;
  plan.position.assign(absorbing.size(), -1);
  for (Index x = 0; x < std::ssize(absorbing); ++x) {
    if (!absorbing[x]) plan.order.push_back(x);
  }
  set_positions(plan);
  const Index n = plan.size();
  const double degree = static_cast<double>(offsets.back()) / static_cast<double>(absorbing.size());
  plan.height = n;
  if (n <= 16 || degree > n / 8.0) return plan;
  // Large chains of high degree are expanders in practice, which fill in completely.
  if (n > 30'000 && degree > 10) return std::nullopt;

  Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, Index> by_degree;
  Eigen::AMDOrdering<Index>()(symmetrised(offsets, columns, plan), by_degree);
  const std::vector<Index> natural = plan.order;
  for (Index i = 0; i < n; ++i) plan.order[i] = natural[by_degree.indices()[i]];
  set_positions(plan);

  // Row i of the factor is the paths in the elimination tree from its neighbours up to i (Liu,
  // 1990).
  const Pattern pattern = symmetrised(offsets, columns, plan);
  std::vector<Index> below(n), seen(n, -1), depth(n, 1), parent(n, -1);
  double entries = 0;
  for (Index i = 0; i < n; ++i) {
    for (Pattern::InnerIterator it(pattern, i); it; ++it) {
      for (Index k = it.index(); k < i && seen[k] != i; k = parent[k]) {
        if (parent[k] < 0) parent[k] = i;
        seen[k] = i;
        ++below[k];
        ++entries;
      }
    }
    if (2 * entries > max_entries) return std::nullopt;
  }
  // Any order with children before parents has the same fill. This one leaves long columns for
  // last.
  std::vector<Index> longest = below;
  for (Index i = 0; i < n; ++i) {
    if (parent[i] < 0) continue;
    depth[parent[i]] = std::max(depth[parent[i]], depth[i] + 1);
    longest[parent[i]] = std::max(longest[parent[i]], longest[i]);
  }
  plan.height = *std::ranges::max_element(depth);
  const auto at_old_position = [&](const std::vector<Index>& values, Index state) {
    return values[plan.position[state]];
  };
  std::ranges::stable_sort(plan.order, {},
                           [&](Index state) { return at_old_position(longest, state); });
  for (Index& k = plan.dense_from; k < n; ++k) {
    const double length = at_old_position(below, plan.order[k]);
    if (6 * length >= n - k) break;
    plan.sparse_work += length * length;
    plan.sparse_entries += 2 * length;
  }
  set_positions(plan);
  return plan;
}

}  // namespace tmix
