#pragma once

#include "catalogue.hpp"
#include "tmix/models/hardcore.hpp"

/// What `matching`, which is the same model on the line graph, shares with `hardcore`.
namespace tmix::cli {

/// From --lambda, or from the beta of a schedule.
HardCore::Parameters fugacity(const Setting& setting);
std::vector<DynamicsEntry> hardcore_dynamics(const std::string& site);
std::unique_ptr<AnyChain> hardcore_chain(const HardCore& model, const Setting& setting);

}  // namespace tmix::cli
