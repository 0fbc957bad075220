#include "tmix/chain/schedule.hpp"

#include <fmt/core.h>

#include <functional>

#include "tmix/base/error.hpp"
#include "tmix/base/wide.hpp"

namespace tmix {
namespace {

Integer step_count(const Number& count, int least) {
  const Rational& value = count.exact();
  if (value.get_den() == 1 && value >= least) return value.get_num();
  throw InputError(fmt::format("the number of steps must be a whole number from {}, not {}", least,
                               to_string(value)));
}

int stage_count(const ScheduleLength& length) {
  const Integer steps = step_count(length.steps, 1);
  if (length.stages < 1) throw InputError("a schedule needs at least one stage");
  if (length.stages > ScheduleLength::max_stages) {
    throw LimitError(fmt::format("{} stages are more than the limit of {}", length.stages,
                                 ScheduleLength::max_stages));
  }
  return steps < length.stages ? static_cast<int>(steps.get_si()) : length.stages;
}

/// beta(share) is asked for shares of the way from 0 to 1.
Schedule equal_stages(const ScheduleLength& length,
                      const std::function<Number(const Rational&)>& beta) {
  const int stages = stage_count(length);
  const Integer steps = step_count(length.steps, 1);
  Schedule schedule;
  for (int i = 0; i < stages; ++i) {
    schedule.emplace_back(beta(stages == 1 ? Rational(1) : fraction(i, stages - 1)),
                          Rational(steps * (i + 1) / stages - steps * i / stages));
  }
  return schedule;
}

}  // namespace

Stage::Stage(const Number& inverse_temperature, const Number& count)
    : beta(inverse_temperature.exact()), steps(step_count(count, 0)) {}

Schedule linear_schedule(const Number& first, const Number& last, const ScheduleLength& length) {
  return equal_stages(length, [&](const Rational& share) {
    return Rational(first.exact() + share * (last.exact() - first.exact()));
  });
}

Schedule geometric_schedule(const Number& first, const Number& last, const ScheduleLength& length) {
  if (sgn(first.exact()) <= 0 || sgn(last.exact()) <= 0) {
    throw InputError("a geometric schedule multiplies beta, so both its ends must be positive");
  }
  const Wide growth = log(Wide(Rational(last.exact() / first.exact())));
  return equal_stages(length, [&](const Rational& share) {
    return to_double(Wide(first.exact()) * exp(growth * Wide(share)));
  });
}

Schedule logarithmic_schedule(const Number& depth, const ScheduleLength& length) {
  if (sgn(depth.exact()) <= 0) {
    throw InputError("a logarithmic schedule divides by its depth, which must be positive");
  }
  const Integer steps = step_count(length.steps, 1);
  const auto log_of = [](const Integer& t) { return log(Wide(t)); };
  Schedule schedule;
  Integer done = 0;
  for (int left = stage_count(length); left > 0; --left) {
    // Each stage takes an equal share of the rise in ln t that is left, or one step if that is
    // more.
    Integer end = done + 1;
    if (left == 1) {
      end = steps;
    } else if (done > 0) {
      const Wide rise = (log_of(steps) - log_of(done)) / left;
      end = std::max(end, floor_integer(Wide(done) * exp(rise)));
    }
    schedule.emplace_back(to_double(log_of(end) / Wide(depth.exact())), Rational(end - done));
    done = end;
  }
  return schedule;
}

Integer total_steps(const Schedule& schedule) {
  Integer total = 0;
  for (const Stage& stage : schedule) total += stage.steps;
  return total;
}

}  // namespace tmix
