#pragma once

#include "catalogue.hpp"

namespace tmix::cli {

/// Taken `together`, the dynamics are by default all the model's basic ones, and each Setting has
/// the first.
enum class DynamicsUse { swept, together };

/// From --dynamics. Throws InputError, with the cause, if one does not serve the model.
std::vector<DynamicsEntry> chosen_dynamics(const ModelEntry& model, const Arguments& arguments,
                                           DynamicsUse use);

}  // namespace tmix::cli
