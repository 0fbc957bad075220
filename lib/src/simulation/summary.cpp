#include "tmix/simulation/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "simulation/run.hpp"

namespace tmix {
namespace {

/// From this many runs on, the spread of their means gives the error.
constexpr std::int64_t many_runs = 32;
/// The batches of all the runs together. More would only refine the error of the error.
constexpr std::int64_t batches_in_all = 16384;
constexpr std::int64_t runs_at_once = 1024;

/// Merged as Chan, Golub and LeVeque do, so that a large mean costs no digits.
struct Moments {
  double count = 0, mean = 0, squares = 0;

  void add(const Moments& other) {
    const double step = other.mean - mean, share = other.count / (count + other.count);
    squares += other.squares + step * step * count * share;
    mean += step * share;
    count += other.count;
  }
};

/// The values of one observable in one run.
struct alignas(128) Series {
  Observable observable;
  double origin = 0, sum = 0, squares = 0, batch_sum = 0;
  std::vector<double> batch_means = {};

  void add(const Word& word, bool first) {
    const double value = observable(word);
    if (first) origin = value;
    sum += value - origin;
    batch_sum += value - origin;
    squares += (value - origin) * (value - origin);
  }
  void end_batch(double size) {
    batch_means.push_back(origin + std::exchange(batch_sum, 0) / size);
  }
  Moments moments(double count) const {
    return {count, origin + sum / count, std::max(0.0, squares - sum * sum / count)};
  }
};

/// n × the variance of the mean of n values, and the relative standard error of that.
struct LongRunVariance {
  double value, relative_error;
};

/// Sums the autocovariances in pairs until a pair is not positive. They are taken about the mean of
/// all the runs, so runs that disagree count as correlated at every lag.
LongRunVariance initial_sequence(std::vector<std::vector<double>> runs, double mean) {
  for (auto& run : runs) {
    for (double& value : run) value -= mean;
  }
  const auto length = std::ssize(runs.front());
  const auto count = static_cast<double>(length * std::ssize(runs));
  const auto covariance = [&](std::ptrdiff_t lag) {
    double sum = 0;
    for (const auto& run : runs)
      sum = std::inner_product(run.begin() + lag, run.end(), run.begin(), sum);
    return sum / (count - 1);
  };
  const double variance = covariance(0);
  double sum = -variance;
  std::ptrdiff_t lag = 0;
  for (; lag < length; lag += 2) {
    const double pair = covariance(lag) + covariance(lag + 1);
    if (pair <= 0) break;
    sum += 2 * pair;
  }
  // Values that alternate can sum to nothing, which a finite run cannot vouch for.
  return {std::max(sum, variance / std::log10(count + 10)),
          std::sqrt(2 * static_cast<double>(2 * lag + 1) / count)};
}

/// One observable over all the runs.
struct Pool {
  Moments samples, run_means;
  std::vector<std::vector<double>> batch_means;

  /// `batch` is the number of samples in one, or 0 to go by the means of the runs.
  Summary summary(double batch, double thin) const {
    Summary result{.samples = static_cast<std::int64_t>(samples.count),
                   .mean = samples.mean,
                   .variance = samples.squares / std::max(1.0, samples.count - 1),
                   .precision = std::nullopt};
    const double runs = run_means.count;
    if (samples.squares == 0 || (batch == 0 && runs < 2)) return result;
    const auto [spread, relative_error] =
        batch > 0 ? initial_sequence(batch_means, samples.mean)
                  : LongRunVariance{run_means.squares / (runs - 1), std::sqrt(2 / (runs - 1))};
    const double per_sample = spread * (batch > 0 ? batch : samples.count / runs);
    if (per_sample <= 0) return result;
    result.precision = {std::sqrt(per_sample / samples.count),
                        samples.count * result.variance / per_sample,
                        thin * per_sample / result.variance, relative_error};
    return result;
  }
};

}  // namespace

std::vector<Summary> summarize(const Simulator& chain, const SampleOptions& options,
                               const std::vector<Observable>& observables, const Context& context) {
  const RunPlan plan(chain, options, context);
  const bool by_batches = options.runs < many_runs && plan.samples > 1 && chain.homogeneous();
  const std::int64_t batch =
      by_batches ? (plan.samples - 1) / (batches_in_all / options.runs) + 1 : 0;
  std::vector<Pool> pools(observables.size());
  for (std::int64_t first = 0; first < options.runs; first += runs_at_once) {
    std::vector<std::vector<Series>> wave(std::min(runs_at_once, options.runs - first));
    for_walkers(chain, std::ssize(wave), [&](std::int64_t i) {
      Run run(plan, first + i);
      for (const Observable& observable : observables) wave[i].push_back({observable});
      for (std::int64_t k = 0, filled = 0; k < plan.samples; ++k) {
        const Word& word = run.next();
        for (Series& series : wave[i]) series.add(word, k == 0);
        if (++filled != batch) continue;
        for (Series& series : wave[i]) series.end_batch(static_cast<double>(batch));
        filled = 0;
      }
      for (Series& series : wave[i]) series.observable = nullptr;
    });
    for (std::vector<Series>& run : wave) {
      for (std::size_t j = 0; j < pools.size(); ++j) {
        const Moments moments = run[j].moments(static_cast<double>(plan.samples));
        pools[j].samples.add(moments);
        pools[j].run_means.add({1, moments.mean, 0});
        if (by_batches) pools[j].batch_means.push_back(std::move(run[j].batch_means));
      }
    }
  }
  std::vector<Summary> summaries;
  summaries.reserve(pools.size());
  for (const Pool& pool : pools) {
    summaries.push_back(
        pool.summary(static_cast<double>(batch), static_cast<double>(options.thin)));
  }
  return summaries;
}

}  // namespace tmix
