#include "analysis/mixing/low_rank.hpp"

#include "analysis/blocks/column_sums.hpp"
#include "analysis/blocks/products.hpp"
#include "tmix/base/random.hpp"

namespace tmix {
namespace {

constexpr Eigen::Index tile = 1024;

/// The coefficients of these starts, one row each.
Dense<double> gather(const LowRank& model, std::span<const Suspect> suspects) {
  Dense<double> rows(suspects.size(), model.coefficients.cols());
  for (Index i = 0; i < rows.rows(); ++i) rows.row(i) = model.coefficients.row(suspects[i].state);
  return rows;
}

/// The L¹ norms of the model's rows with these coefficients.
Vector<double> l1_norms(const LowRank& model, const Dense<double>& coefficients) {
  const Dense<double> columns = coefficients.transpose();
  const Eigen::Index n = model.basis.rows();
  Dense<double> parts((n + tile - 1) / tile, columns.cols());
  parallel_chunks(n, tile, [&](Index first, Index last) {
    const Dense<double> values =
        product<double>(model.basis.middleRows(first, last - first), columns);
    auto part = parts.row(first / tile).setZero();
    for (Index y = first; y < last; ++y)
      part += model.root_weight[y] * values.row(y - first).cwiseAbs();
  });
  return parts.colwise().sum();
}

/// Covers the rounding of sums over the states, relative to the sizes of their terms.
double rounding(const LowRank& model) {
  const Eigen::Index longest_sum = 2048 + model.basis.rows() / 64 + model.basis.cols();
  return 2 * unit * static_cast<double>(longest_sum);
}

/// Cauchy–Schwarz with any weight v > 0: (Σ w |a|)² ≤ Σ w v · Σ w a²/v. It is tight where |a| is
/// close to a multiple of v, and costs only a quadratic form for each start.
void bound_by_weight(const LowRank& model, const Vector<double>& v, std::span<Suspect> suspects) {
  const Eigen::Index n = model.basis.rows(), rank = model.basis.cols();
  const Eigen::Index grain = std::max<Eigen::Index>(tile, n / 64);
  std::vector<Dense<double>> parts((n + grain - 1) / grain);
  parallel_chunks(n, grain, [&](Index first, Index last) {
    const Eigen::ArrayXd scale = (model.root_weight.segment(first, last - first).array() /
                                  v.segment(first, last - first).array())
                                     .sqrt();
    const Dense<double> scaled =
        model.basis.middleRows(first, last - first).array().colwise() * scale;
    parts[first / grain] = inner_products(scaled, scaled);
  });
  Dense<double> gram = Dense<double>::Zero(rank, rank);
  for (const Dense<double>& part : parts) gram += part;
  const double total = model.root_weight.dot(v);
  const Vector<double> sizes = gram.diagonal().cwiseSqrt();

  parallel_chunks(std::ssize(suspects), tile, [&](Index first, Index last) {
    const auto some = suspects.subspan(first, last - first);
    const Dense<double> rows = gather(model, some), images = product<double>(rows, gram);
    for (Index i = 0; i < rows.rows(); ++i) {
      const double size = rows.row(i).cwiseAbs().dot(sizes);
      const double square = rows.row(i).dot(images.row(i)) + 2 * rounding(model) * size * size;
      some[i].bound = std::min(some[i].bound, std::sqrt(total * square) + some[i].slack);
    }
  });
}

void bound_exactly(const LowRank& model, std::span<Suspect> suspects, const Context& context) {
  const Vector<double> sizes = column_sums<double>(
      model.basis, [&](Index y, double value) { return model.root_weight[y] * std::abs(value); });
  for (std::size_t first = 0; first < suspects.size(); first += 128) {
    context.report("screening starts",
                   static_cast<double>(first) / static_cast<double>(suspects.size()));
    const auto some = suspects.subspan(first, std::min<std::size_t>(128, suspects.size() - first));
    const Dense<double> rows = gather(model, some);
    const Vector<double> norms =
        l1_norms(model, rows) + rounding(model) * (rows.cwiseAbs() * sizes);
    for (Index i = 0; i < rows.rows(); ++i)
      some[i].bound = std::min(some[i].bound, norms[i] + some[i].slack);
  }
}

/// Returns how many were dropped.
std::size_t drop_cleared(std::vector<Suspect>& suspects, double limit) {
  return std::erase_if(suspects, [&](const Suspect& suspect) { return suspect.bound <= limit; });
}

void sort_by_bound(std::vector<Suspect>& suspects) {
  std::ranges::stable_sort(suspects, std::greater<>(), &Suspect::bound);
}

}  // namespace

void sift_l2(const LowRank& model, std::vector<Suspect>& suspects, double limit) {
  bound_by_weight(model, model.root_weight, suspects);
  drop_cleared(suspects, limit);
}

void sift(const LowRank& model, std::vector<Suspect>& suspects, double limit, bool thorough,
          const Context& context) {
  const auto rank = static_cast<std::size_t>(model.basis.cols());
  sift_l2(model, suspects, limit);

  // Weights shaped like the row of one suspect clear those that resemble it. A round costs about as
  // much as 2 × rank exact norms.
  double blur = 0.3;
  for (std::uint64_t round = 1; suspects.size() > 6 * rank + 32 && blur > (thorough ? 1e-9 : 0.01);
       ++round) {
    context.report("screening starts");
    const Index anchor = suspects[mix_bits(round) % suspects.size()].state;
    const Vector<double> row =
        product<double>(model.basis, model.coefficients.row(anchor).transpose().eval()).cwiseAbs();
    const double mean = model.root_weight.dot(row);
    if (mean > 0) bound_by_weight(model, row / mean + blur * model.root_weight, suspects);
    if (drop_cleared(suspects, limit) < 3 * rank + 16) blur /= 6;
  }

  constexpr std::size_t sample_size = 64;
  if (!thorough && suspects.size() > 4 * sample_size) {
    std::vector<Suspect> sample;
    for (std::size_t i = 0; i < sample_size; ++i)
      sample.push_back(suspects[i * suspects.size() / sample_size]);
    bound_exactly(model, sample, context);
    if (drop_cleared(sample, limit) < sample_size / 2) return sort_by_bound(suspects);
  }
  bound_exactly(model, suspects, context);
  drop_cleared(suspects, limit);
  sort_by_bound(suspects);
}

std::vector<Index> largest_rows(const LowRank& model) {
  // Alternates between the signs of a row and the row that agrees best with those signs, from the
  // extremes along each of the first directions.
  const Eigen::Index directions = std::min<Eigen::Index>(8, model.basis.cols());
  Dense<double> scores = model.coefficients.leftCols(directions);
  std::vector<Suspect> leaders;
  for (int round = 0;; ++round) {
    std::vector<Index> best(2 * scores.cols());
    for (Index x = 0; x < scores.rows(); ++x) {
      for (Eigen::Index j = 0; j < scores.cols(); ++j) {
        if (scores(x, j) > scores(best[2 * j], j)) best[2 * j] = x;
        if (scores(x, j) < scores(best[2 * j + 1], j)) best[2 * j + 1] = x;
      }
    }
    for (const Index x : best) {
      if (std::ranges::find(leaders, x, &Suspect::state) == leaders.end())
        leaders.push_back({x, 0});
    }
    const Vector<double> norms = l1_norms(model, gather(model, leaders));
    for (Index i = 0; i < norms.size(); ++i) leaders[i].bound = norms[i];
    sort_by_bound(leaders);
    leaders.resize(std::min<std::size_t>(leaders.size(), 4));
    if (round == 1) break;
    Dense<double> signs = product<double>(model.basis, gather(model, leaders).transpose().eval());
    signs = signs.array().sign().colwise() * model.root_weight.array();
    scores = product<double>(model.coefficients, inner_products(model.basis, signs));
  }
  std::vector<Index> states;
  states.reserve(leaders.size());
  for (const Suspect& leader : leaders) states.push_back(leader.state);
  return states;
}

}  // namespace tmix
