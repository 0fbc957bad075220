#include <doctest/doctest.h>

#include <numeric>

#include "tmix/analysis/laws.hpp"
#include "tmix/analysis/matrix_source.hpp"
#include "tmix/analysis/variance.hpp"
#include "tmix/base/error.hpp"
#include "tmix/base/parallel.hpp"
#include "tmix/dynamics/glauber.hpp"
#include "tmix/graph/generators.hpp"
#include "tmix/models/ising.hpp"
#include "tmix/simulation/chain_simulator.hpp"
#include "tmix/simulation/sampled_values.hpp"

namespace tmix {
namespace {

doctest::Approx near(double value, double relative) {
  return doctest::Approx(value).epsilon(relative).scale(0);
}

/// A matrix with its analysis and its simulator.
struct MatrixChain {
  explicit MatrixChain(const Dense<double>& matrix, std::uint64_t seed = 0)
      : source(std::make_shared<MatrixSource>(Sparse<double>(matrix.sparseView(0, 0)))),
        analysis(source, {.seed = seed}),
        simulator(matrix_simulator(source)) {}

  std::shared_ptr<const Source> source;
  Analysis analysis;
  std::shared_ptr<const Simulator> simulator;
};

/// The state has variance ab/(a + b)² and autocorrelations (1 − a − b)ᵗ.
Dense<double> two_states(double a, double b) { return Dense<double>{{1 - a, a}, {b, 1 - b}}; }

Summary first_site(const Simulator& chain, const SampleOptions& options, std::uint64_t seed = 0) {
  return summarize(chain, options, {[](const Word& word) { return word[0]; }}, {.seed = seed})[0];
}

Summary::Precision precision(const Summary& summary) {
  CHECK(summary.precision.has_value());
  return summary.precision.value_or(Summary::Precision{});
}

double time_of(const AsymptoticVariance& result) {
  return to_double(result.autocorrelation_time.value_or(Estimate{}));
}

TEST_CASE("the autocorrelation time of two states is (2 - a - b)/(a + b), at any scale") {
  for (const auto& [a, b] : {std::pair(0.1, 0.3), {0.9, 0.8}, {1e-40, 1e-90}}) {
    const auto result = asymptotic_variance(MatrixChain(two_states(a, b)).analysis, {{5, 6}});
    CHECK(to_double(result.variance) == near(a * b / (a + b) / (a + b), 1e-12));
    CHECK(time_of(result) == near((2 - a - b) / (a + b), 1e-12));
    CHECK(result.asymptotic_variance.digits() >= 10);
  }
  const auto flip = asymptotic_variance(MatrixChain(two_states(1, 1)).analysis, {{0, 1}, true});
  CHECK(flip.asymptotic_variance.exact == Rational(0));
  const MatrixChain apart(two_states(0, 0)), plain(two_states(0.5, 0.5));
  CHECK_THROWS_AS(asymptotic_variance(apart.analysis, {{0, 1}}), InputError);
  CHECK_THROWS_AS(asymptotic_variance(plain.analysis), InputError);
  CHECK_FALSE(asymptotic_variance(plain.analysis, {{3, 3}}).autocorrelation_time.has_value());
}

TEST_CASE("the asymptotic variance of a non-reversible chain is its sum of autocovariances") {
  for (const int n : {5, 300}) {
    Random random(n);
    Dense<double> matrix = Dense<double>::Zero(n, n);
    Vector<double> f(n);
    VarianceOptions options;
    for (int x = 0; x < n; ++x) {
      matrix(x, (x + 1) % n) += 0.5;
      matrix(x, random.below(n)) += 0.25;
      matrix(x, x / 2) += 0.25;
      f[x] = options.values.emplace_back(x * x % 17).get_d();
    }
    const MatrixChain chain(matrix);
    const Vector<double> pi = stationary_law(chain.analysis);
    f.array() -= pi.dot(f);
    double sum = -pi.dot(f.cwiseAbs2());
    Vector<double> ahead = f;
    for (int t = 0; t < 500; ++t, ahead = chain.analysis.matrix() * ahead) {
      sum += 2 * pi.dot(f.cwiseProduct(ahead));
    }
    CHECK(to_double(asymptotic_variance(chain.analysis, options).asymptotic_variance) ==
          near(sum, 1e-9));
  }
}

TEST_CASE("the sampled autocorrelation time matches the exact one, by batches and by runs") {
  const MatrixChain chain(two_states(0.02, 0.03));
  for (const std::int64_t runs : {1, 5, 400}) {
    const Summary found =
        first_site(*chain.simulator, {.steps = 2'000'000 / runs, .burn_in = 200, .runs = runs});
    CHECK(std::abs(found.mean - 0.4) < 4 * precision(found).standard_error);
    CHECK(precision(found).relative_error < 0.1);
    CHECK(precision(found).autocorrelation_time == near(39, 4 * precision(found).relative_error));
  }
}

TEST_CASE("two standard errors cover the mean about 95% of the time") {
  const MatrixChain chain(two_states(0.02, 0.03));
  int covered = 0;
  for (int seed = 0; seed < 300; ++seed) {
    const Summary found = first_site(*chain.simulator, {.steps = 10'000, .burn_in = 200}, seed);
    covered += std::abs(found.mean - 0.4) < 1.96 * precision(found).standard_error;
  }
  CHECK((covered >= 270 && covered <= 296));
}

TEST_CASE("runs that disagree have a tiny effective size, and one that never moves has none") {
  const MatrixChain fork(Dense<double>{{0, 0.5, 0.5}, {0, 1, 0}, {0, 0, 1}});
  CHECK(precision(first_site(*fork.simulator, {.steps = 500, .runs = 16})).effective_size < 20);
  CHECK_FALSE(first_site(*fork.simulator, {.steps = 500}).precision.has_value());
}

TEST_CASE("a large graph, whose sites are drawn ahead, has the Ising chain's energy") {
  // Its steps must not depend on where they are broken off, either.
  const int n = 2 * SiteQueue::least_sites;
  const ChainSimulator chain(Chain(Ising(cycle(n), {.beta = 0.5}), Glauber{}));
  const Observable energy = [&](const Word& word) { return chain.cost(word).value_or(0) / n; };
  const Summary found =
      summarize(chain, {.steps = 50L * n, .burn_in = 30L * n, .thin = n}, {energy})[0];
  CHECK(found.mean == near(-std::tanh(0.5), 0.01));
  Word whole, pieces;
  sample(chain, {.steps = 1000, .thin = 1000}, [&](const Sample& drawn) { whole = drawn.word; });
  sample(chain, {.steps = 1000, .thin = 25}, [&](const Sample& drawn) { pieces = drawn.word; });
  CHECK(whole == pieces);
}

TEST_CASE("every sample comes once, the same at any number of threads") {
  const ChainSimulator chain(Chain(Ising(cycle(3000), {.beta = 0.5}), Glauber{}));
  const auto digest = [&](int threads, std::uint64_t seed) {
    const ThreadLimit limit(threads);
    std::vector<std::int64_t> last_step(40, 7), sums;
    const auto visit = [&](const Sample& drawn) {
      if (drawn.step == last_step[drawn.run] + 3) last_step[drawn.run] = drawn.step;
      sums.push_back(std::reduce(drawn.word.begin(), drawn.word.end()));
    };
    sample(chain, {.steps = 601, .burn_in = 7, .thin = 3, .runs = 40}, visit, {.seed = seed});
    CHECK(last_step == std::vector<std::int64_t>(40, 607));
    CHECK(sums.size() == 8000);
    return sums;
  };
  CHECK(digest(1, 5) == digest(4, 5));
  CHECK(digest(1, 5) != digest(1, 6));
}

TEST_CASE("options that make no sense are refused") {
  const MatrixChain chain(two_states(0.5, 0.5));
  CHECK_THROWS_AS(first_site(*chain.simulator, {.steps = 5, .thin = 6}), InputError);
  CHECK_THROWS_AS(first_site(*chain.simulator, {.runs = 0}), InputError);
  CHECK_THROWS_AS(first_site(*chain.simulator, {.start = Word{2}}), InputError);
  CHECK_THROWS_AS(first_site(*chain.simulator, {.steps = 1L << 62, .runs = 4}), LimitError);
}

TEST_CASE("an annealed run changes chain at the end of each stage") {
  // The chain for β moves β places round a cycle.
  const auto at = [](const Rational& beta) {
    Dense<double> matrix = Dense<double>::Zero(100, 100);
    for (int x = 0; x < 100; ++x) matrix(x, (x + beta.get_num().get_si()) % 100) = 1;
    return MatrixChain(matrix).simulator;
  };
  std::vector<int> path;
  sample(*annealed_simulator({{1, 3}, {50, 0}, {10, 2}, {2, 1}}, at), {.steps = 8, .thin = 2},
         [&](const Sample& drawn) { path.push_back(drawn.word[0]); });
  CHECK(path == std::vector{2, 13, 25, 29});
}

TEST_CASE("sampled distances have no bias, even with more states than runs, and cover the truth") {
  const int n = 200;
  Dense<double> matrix = Dense<double>::Zero(n, n);
  for (int x = 0; x < n; ++x) {
    for (const int y : {x, 2 * x, 2 * x + 1, x / 3}) matrix(x, y % n) += 0.25;
  }
  using enum Distance;
  for (const Distance distance : {tv, l1, l2, separation, kl, hellinger}) {
    CAPTURE(static_cast<int>(distance));
    const MatrixChain exact(matrix);
    const auto points = distance_curve(exact.analysis, {{12, 0, 60}, distance, 7});
    int misses = 0;
    std::array<double, 3> means{};
    constexpr int seeds = 60;
    for (int seed = 0; seed < seeds; ++seed) {
      const Analysis analysis(exact.source, {.seed = static_cast<std::uint64_t>(seed)});
      const auto found = sampled_curve(analysis, *exact.simulator, points, distance, 150);
      for (std::size_t i = 0; i < points.size(); ++i) {
        const auto [value, low, high] = found[i].value_or(SampledValue{});
        const double truth = to_double(points[i].distance);
        misses += truth < low - 1e-7 || truth > high + 1e-7;
        means[i] += value / seeds;
      }
    }
    CHECK(misses <= 6);
    CHECK(means[1] == near(to_double(points[1].distance), 1e-9));
    // The histogram's own total variation would be about 0.45.
    if (distance == tv) CHECK(std::abs(means[2] - to_double(points[2].distance)) < 0.02);
    if (distance == tv) CHECK(std::abs(means[0] - to_double(points[0].distance)) < 0.02);
  }
}

}  // namespace
}  // namespace tmix
