#pragma once

#include "command.hpp"

namespace tmix::cli {

/// Adds --plot, with an example, to each command that has a picture.
void add_plot_flags(std::vector<Command>& commands);

/// Runs the command, and draws what it found into the file of --plot. If it found nothing, the
/// file is left as it was.
void run_and_plot(const Command& command, Job& job);

}  // namespace tmix::cli
