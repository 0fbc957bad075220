#pragma once

#include <vector>

#include "tmix/base/rational.hpp"

namespace tmix {

/// Some steps of the chain for one inverse temperature.
struct Stage {
  /// Throws InputError unless `count` is a whole number from 0.
  Stage(const Number& inverse_temperature, const Number& count);

  Rational beta;
  Integer steps;
};

/// Each stage goes on from where the last one ended. β need not rise.
using Schedule = std::vector<Stage>;

/// How long a standard schedule is.
struct ScheduleLength {
  static constexpr int max_stages = 1'000'000;

  /// Of the whole schedule.
  Number steps;
  /// There are never more stages than steps.
  int stages = 100;
};

// Those below throw InputError unless there is a step and a stage. A lone stage runs at the last β.

/// β goes from `first` to `last` by equal differences, in stages of equal length to within a step.
Schedule linear_schedule(const Number& first, const Number& last, const ScheduleLength& length);

/// The same by equal ratios, each β rounded to a double. Both ends must be positive.
Schedule geometric_schedule(const Number& first, const Number& last, const ScheduleLength& length);

/// β = ln(t)/depth at step t = 1, 2, …, rounded to a double. With fewer stages than steps, their
/// lengths grow geometrically and each keeps the β of its last step. `depth` must be positive.
Schedule logarithmic_schedule(const Number& depth, const ScheduleLength& length);

Integer total_steps(const Schedule& schedule);

}  // namespace tmix
