#include "simulation/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tmix/base/error.hpp"
#include "tmix/base/parallel.hpp"

namespace tmix {

void Pacer::look() {
  context_.report("simulating");
  const auto now = std::chrono::steady_clock::now();
  if (now - std::exchange(last_look_, now) < std::chrono::milliseconds(2)) stride_ *= 2;
  until_look_ = stride_;
}

bool well_formed(const Simulator& chain, const Word& word) {
  const auto in_range = [values = chain.values()](int value) {
    return value >= 0 && value < values;
  };
  return std::ssize(word) == chain.sites() && std::ranges::all_of(word, in_range);
}

void for_walkers(const Simulator& chain, std::int64_t count,
                 const std::function<void(std::int64_t)>& task) {
  if (chain.concurrent()) return parallel_for(count, task);
  for (std::int64_t i = 0; i < count; ++i) task(i);
}

RunPlan::RunPlan(const Simulator& simulator, const SampleOptions& given, const Context& job)
    : chain(simulator), options(given), context(job) {
  if (options.steps < 1 || options.thin < 1 || options.runs < 1 || options.burn_in < 0) {
    throw InputError("steps, thin and runs must be at least 1, and the burn-in at least 0");
  }
  if (options.thin > options.steps) {
    throw InputError(fmt::format("thin is {}, more than the {} steps, so there is no sample",
                                 options.thin, options.steps));
  }
  simulated_steps(Integer(options.steps) + options.burn_in, options.runs);
  samples = options.steps / options.thin;
  if (!options.start) {
    start = chain.first_state(context);
    return;
  }
  start = *options.start;
  if (!well_formed(chain, start)) {
    throw InputError(fmt::format("the start must have {} values, each from 0 to {}", chain.sites(),
                                 chain.values() - 1));
  }
  chain.parse(chain.name(start));
}

Run::Run(const RunPlan& plan, std::int64_t number)
    : walker_(plan.chain.walker()),
      random_(plan.context.seed, number),
      pacer_(plan.context),
      burn_in_(plan.options.burn_in),
      thin_(plan.options.thin) {
  plan.context.check();
  walker_->load(plan.start);
}

}  // namespace tmix
