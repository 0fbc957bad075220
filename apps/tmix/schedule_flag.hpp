#pragma once

#include "arguments.hpp"
#include "tmix/chain/schedule.hpp"

namespace tmix::cli {

/// --schedule, --steps and --stages.
std::vector<Flag> schedule_flags();

/// From --steps and --stages.
ScheduleLength chosen_length(const Arguments& arguments);

/// The stages that --schedule lists or names. There is at least one.
Schedule chosen_schedule(const Arguments& arguments);

}  // namespace tmix::cli
