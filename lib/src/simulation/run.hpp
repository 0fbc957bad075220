#pragma once

#include <chrono>

#include "tmix/simulation/sample.hpp"

namespace tmix {

/// Advances walkers, and looks at the Context every few milliseconds, whatever a step costs.
class Pacer {
 public:
  explicit Pacer(const Context& context) : context_(context) {}

  void advance(Walker& walker, std::int64_t steps, Random& random) {
    while (steps >= until_look_) {
      walker.advance(until_look_, random);
      steps -= until_look_;
      look();
    }
    walker.advance(steps, random);
    until_look_ -= steps;
  }

 private:
  void look();

  const Context& context_;
  std::int64_t stride_ = 16;
  std::int64_t until_look_ = stride_;
  std::chrono::steady_clock::time_point last_look_ = std::chrono::steady_clock::now();
};

/// Whether the word has the chain's number of sites, each with one of its values.
bool well_formed(const Simulator& chain, const Word& word);

/// parallel_for(), or a plain loop if the chain's walkers may not advance at the same time.
void for_walkers(const Simulator& chain, std::int64_t count,
                 const std::function<void(std::int64_t)>& task);

/// SampleOptions that have been checked, with their start found.
struct RunPlan {
  RunPlan(const Simulator& simulator, const SampleOptions& given, const Context& job);

  const Simulator& chain;
  const SampleOptions& options;
  const Context& context;
  Word start;
  /// In each run.
  std::int64_t samples = 0;
};

/// One run of a plan. It has whole cache lines to itself, since another thread has the next.
class alignas(128) Run {
 public:
  Run(const RunPlan& plan, std::int64_t number);

  /// Goes on to the next sample.
  const Word& next() {
    pacer_.advance(*walker_, std::exchange(burn_in_, 0) + thin_, random_);
    return walker_->word();
  }

 private:
  std::unique_ptr<Walker> walker_;
  Random random_;
  Pacer pacer_;
  std::int64_t burn_in_;
  std::int64_t thin_;
};

}  // namespace tmix
