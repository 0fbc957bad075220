#pragma once

#include "job.hpp"

namespace tmix::cli {

struct Command {
  std::string name;
  /// One line, for the list of commands.
  std::string summary;
  /// The rest of its help, in lines of up to 100 characters.
  std::string details;
  /// One of these may share its name with a model's flag, and then applies to every model.
  std::vector<Flag> flags;
  /// Whole command lines, which the tests run from the top of the checkout.
  std::vector<std::string> examples;
  void (*run)(Job&);
};

// One file each, in commands/.
Command table_command();
Command info_command();
Command stationary_command();
Command spectrum_command();
Command curve_command();
Command hitting_command();
Command bounds_command();
Command export_command();
Command compare_command();
Command anneal_command();
Command sample_command();
Command check_command();
Command variance_command();
Command report_command();

struct Invocation {
  const Command& command;
  Arguments arguments;
};

/// Gives nothing if the help or the version was asked for and printed. Throws InputError for an
/// unknown command, model or flag, and for a flag that does not apply to the model.
std::optional<Invocation> parse_command_line(const std::vector<Command>& commands, int argc,
                                             char** argv);

}  // namespace tmix::cli
