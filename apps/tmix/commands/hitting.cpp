#include "tmix/analysis/hitting.hpp"

#include <fmt/format.h>

#include "command.hpp"
#include "report.hpp"
#include "tmix/analysis/analysis.hpp"

namespace tmix::cli {
namespace {

/// `given` is one state or, where states have no commas in them, a list.
void add_targets(const Source& source, const std::string& given, std::vector<Index>& targets) {
  try {
    targets.push_back(source.find(given));
  } catch (const InputError&) {
    if (source.name(0).find(',') != std::string::npos) throw;
    for (const std::string& name : split(given, ',')) targets.push_back(source.find(name));
  }
}

void run(Job& job) {
  const std::vector<std::string>& targets = job.arguments().all("target");
  Report report(job,
                {{.key = "state", .left = true},
                 {.key = "probability", .width = 16},
                 {.key = "mean_time", .width = 16}},
                10);
  report.describe_steps();
  report.caption(fmt::format(
      "From each state: the chance of ever reaching {}, and the mean number of steps until then.",
      fmt::join(targets, " or ")));
  report.for_each_analysis([&](const Setting& /*setting*/, const Analysis& analysis) {
    HittingOptions options{.targets = {}, .exact = job.exact()};
    for (const std::string& given : targets) {
      Arguments::about("target", [&] { add_targets(analysis.source(), given, options.targets); });
    }
    const Hitting result = hitting(analysis, options);
    for (Index state = 0; state < analysis.size(); ++state) {
      report.add(
          {analysis.source().name(state), result.probability[state], result.mean_time[state]});
    }
  });
}

}  // namespace

Command hitting_command() {
  return {"hitting",
          "The chance of reaching a target, and the mean time it takes",
          "One row for each start. The mean time is infinite where the target may never be "
          "reached, and 0\n"
          "from the target itself.",
          {{"target", "STATE", "A state to reach, typed as it is printed; repeat it for a set"}},
          {"tmix hitting matrix --file data/matrices/gamblers-ruin.csv --target rich --exact",
           "tmix hitting landscape --costs 3,1,10,0,3 --beta 5 --target 3",
           "tmix hitting hardcore --graph cycle:4 --target 1,0,1,0 --target 0,1,0,1"},
          run};
}

}  // namespace tmix::cli
