#include "dynamics_flag.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tmix::cli {
namespace {

/// Completes "It …", for a dynamics that has a meaning for some models only.
std::string what_it_needs(const std::string& name) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> needs = {
      {{"glauber", "metropolis", "metropolis-any", "metropolis-other", "scan"},
       "needs sites that can change one at a time"},
      {{"block"}, "needs sites on a graph that can change two at a time"},
      {{"drag"}, "moves the particles of an independent set"},
      {{"kempe"}, "exchanges two colours of a proper colouring"},
      {{"swendsen-wang", "wolff"}, "needs weights that only reward neighbours for agreeing"},
      {{"jerrum-sinclair", "broder"}, "moves the edges of a matching"},
      {{"switch", "curveball"}, "moves the ones of a 0/1 matrix"}};
  for (const auto& [names, need] : needs) {
    if (std::ranges::count(names, name) > 0) return need;
  }
  return {};
}

/// The switch that the model's dynamics must name, if one was given.
std::string given_switch(const ModelEntry& model, const Arguments& arguments) {
  for (const DynamicsEntry& entry : model.dynamics) {
    if (arguments.has(entry.only_with)) return entry.only_with;
  }
  return {};
}

[[noreturn]] void refuse(const ModelEntry& model, const std::string& given,
                         const std::vector<DynamicsEntry>& offered, const std::string& name) {
  std::string kind = "a dynamics of " + model.name;
  const auto entry = std::ranges::find(model.dynamics, name, &DynamicsEntry::name);
  if (entry != model.dynamics.end()) {
    kind += given.empty() ? " without --" + entry->only_with
                          : " with --" + given + ", which changes the states";
  } else if (const std::string need = what_it_needs(name); !need.empty()) {
    kind += ": it " + need;
  }
  std::vector<std::string> names(offered.size());
  std::ranges::transform(offered, names.begin(), &DynamicsEntry::name);
  fail_choice(name, kind, names);
}

}  // namespace

std::vector<DynamicsEntry> chosen_dynamics(const ModelEntry& model, const Arguments& arguments,
                                           DynamicsUse use) {
  const std::string given = given_switch(model, arguments);
  std::vector<DynamicsEntry> offered = model.dynamics;
  std::erase_if(offered, [&](const DynamicsEntry& entry) { return entry.only_with != given; });
  if (!arguments.has("dynamics")) {
    if (use == DynamicsUse::swept) return {offered.front()};
    std::erase_if(offered, [](const DynamicsEntry& entry) { return !entry.basic; });
    return offered;
  }
  std::vector<DynamicsEntry> chosen;
  for (const std::string& name :
       split(fmt::format("{}", fmt::join(arguments.all("dynamics"), ",")), ',')) {
    const auto entry = std::ranges::find(offered, name, &DynamicsEntry::name);
    if (entry == offered.end()) {
      Arguments::about("dynamics", [&] { refuse(model, given, offered, name); });
    }
    chosen.push_back(*entry);
  }
  return chosen;
}

}  // namespace tmix::cli
