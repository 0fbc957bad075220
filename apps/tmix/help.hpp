#pragma once

#include "catalogue.hpp"
#include "command.hpp"

namespace tmix::cli {

/// The text of `tmix --help`.
std::string overview(const std::vector<Command>& commands);

/// The text of `tmix COMMAND --help`.
std::string command_help(const Command& command);

/// The model's own flags, as `--graph --beta [--field]`.
std::string model_usage(const ModelEntry& model);

}  // namespace tmix::cli
