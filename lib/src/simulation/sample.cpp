#include "tmix/simulation/sample.hpp"

#include <algorithm>

#include "simulation/run.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

// In site values. They fix the order of the samples, so must not depend on threads or memory.
constexpr std::int64_t block_size = 1 << 18;
constexpr std::int64_t wave_size = 1 << 23;

/// A run with the samples that it has not yet handed over.
struct Lane {
  std::unique_ptr<Run> run;
  std::vector<int> held;
};

}  // namespace

void sample(const Simulator& chain, const SampleOptions& options,
            const std::function<void(const Sample&)>& visit, const Context& context) {
  const RunPlan plan(chain, options, context);
  const std::int64_t sites = chain.sites();
  const std::int64_t block =
      options.runs == 1 ? 1 : std::clamp<std::int64_t>(block_size / sites, 1, plan.samples);
  const std::int64_t wave = std::clamp<std::int64_t>(wave_size / (block * sites), 16, 1024);
  context.require_memory(8.0 * static_cast<double>(std::min(wave, options.runs) * block * sites),
                         "the runs");
  Word word;
  for (std::int64_t first = 0; first < options.runs; first += wave) {
    std::vector<Lane> lanes(std::min(wave, options.runs - first));
    for (std::int64_t done = 0; done < plan.samples; done += block) {
      const auto fill = [&](std::int64_t i) {
        auto& [run, held] = lanes[i];
        if (!run) run = std::make_unique<Run>(plan, first + i);
        for (std::int64_t k = done; k < std::min(done + block, plan.samples); ++k) {
          const Word& next = run->next();
          held.insert(held.end(), next.begin(), next.end());
        }
      };
      const auto hand_over = [&] {
        for (std::int64_t run = first; Lane & lane : lanes) {
          std::int64_t step = options.burn_in + done * options.thin;
          for (auto at = lane.held.begin(); at != lane.held.end(); at += sites) {
            word.assign(at, at + sites);
            visit({run, step += options.thin, word});
          }
          lane.held.clear();
          ++run;
        }
      };
      try {
        for_walkers(chain, std::ssize(lanes), fill);
      } catch (const Interrupted&) {
        hand_over();
        throw;
      }
      hand_over();
    }
  }
}

}  // namespace tmix
