#pragma once

#include "tmix/simulation/sample.hpp"

namespace tmix {

/// A function of the state. Each run calls its own copy.
using Observable = std::function<double(const Word&)>;

/// What the samples of all the runs say of an observable.
struct Summary {
  /// Below this effective size, the standard error is itself too uncertain to rely on.
  static constexpr double least_effective_size = 100;

  std::int64_t samples = 0;
  double mean = 0;
  double variance = 0;

  struct Precision {
    /// Of the mean, allowing for autocorrelation and for differences between the runs. It does not
    /// cover the bias of a start that the runs have not yet forgotten.
    double standard_error;
    /// The number of independent samples that would give the same standard error.
    double effective_size;
    /// The steps that one of those costs. With thin = 1 it estimates 1 + 2 Σ ρ(t).
    double autocorrelation_time;
    /// The approximate standard error of the last two, relative to them.
    double relative_error;
  };
  /// Absent if the samples cannot tell: there is just one, or the observable never varied.
  std::optional<Precision> precision;
};

/// One Summary for each observable, over the samples that sample() would give, in constant memory.
/// The error comes from Geyer's (1992) initial positive sequence on batch means or, with 32 runs or
/// more or under a schedule, from the spread of the runs' means. Throws as sample() does.
std::vector<Summary> summarize(const Simulator& chain, const SampleOptions& options,
                               const std::vector<Observable>& observables,
                               const Context& context = {});

}  // namespace tmix
