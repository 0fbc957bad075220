#include "help/help.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "graph_flag.hpp"

namespace tmix::cli {
namespace {

std::string line(const std::string& term, const std::string& meaning) {
  return fmt::format("  {:<22} {}\n", term, meaning);
}

std::string flag_section(const std::string& heading, const std::vector<Flag>& flags) {
  std::string text = flags.empty() ? "" : '\n' + heading + ":\n";
  for (const auto& [name, value, help] : flags)
    text += line(fmt::format("--{} {}", name, value), help);
  return text;
}

std::string model_section() {
  std::string text = "\nModels:\n";
  for (const ModelEntry& model : models()) {
    text += line(model.name, model.summary) + line("", model_usage(model));
    std::string names = "--dynamics";
    for (const DynamicsEntry& dynamics : model.dynamics) names += ' ' + dynamics.name;
    if (model.dynamics.size() > 1) text += line("", names);
  }
  text += "\nGraphs, numbered from 0:\n ";
  for (std::size_t used = 0; const std::string& form : split(generator_list(), ' ')) {
    if ((used += form.size() + 2) > 90) {
      text += "\n ";
      used = form.size();
    }
    text += ' ' + form;
  }
  return fmt::format("{}\n\n{}\n", text, list_syntax);
}

}  // namespace

std::string version() { return TMIX_VERSION; }

std::vector<std::string> synopsis() {
  return {"tmix COMMAND MODEL [flags]", "tmix COMMAND --help", "tmix manual man|markdown",
          "tmix completion bash|zsh|fish", "tmix --version"};
}

std::vector<Flag> all_flags(const Command& command) {
  std::vector<Flag> flags;
  for (const auto* group : {&command.flags, &model_flags(), &Job::common_flags()}) {
    for (const Flag& flag : *group) {
      if (std::ranges::count(flags, flag.name, &Flag::name) == 0) flags.push_back(flag);
    }
  }
  return flags;
}

bool applies(const std::string& flag, const Command& command, const ModelEntry& model) {
  const auto among = [&](const std::vector<Flag>& flags) {
    return std::ranges::count(flags, flag, &Flag::name) > 0;
  };
  return among(command.flags) || among(Job::common_flags()) || takes(model, flag);
}

std::string model_usage(const ModelEntry& model) {
  std::string text;
  const auto add = [&](const std::string& flag, bool required) {
    text += fmt::format("{}{}--{}{}", text.empty() ? "" : " ", required ? "" : "[", flag,
                        required ? "" : "]");
  };
  if (model.graph != GraphUse::none) add("graph", model.graph == GraphUse::required);
  for (const std::string& flag : model.flags)
    add(flag,
        &flag - model.flags.data() < model.required_flags && model.graph != GraphUse::optional);
  for (const Parameter& parameter : model.parameters)
    add(parameter.name, parameter.fallback == nullptr && !parameter.optional);
  return text;
}

std::string overview(const std::vector<Command>& commands) {
  std::string text =
      fmt::format("{}.\n\nUsage: {}\n\nCommands:\n", tagline, fmt::join(synopsis(), "\n       "));
  for (const Command& command : commands) text += line(command.name, command.summary);
  text += model_section() + "\nExamples:\n";
  for (const Command& command : commands) text += "  " + command.examples.front() + '\n';
  return text;
}

std::string command_help(const Command& command) {
  std::string text = fmt::format("{}.\n\nUsage: tmix {} MODEL [flags]\n\n{}\n\nExamples:\n",
                                 command.summary, command.name, command.details);
  for (const std::string& example : command.examples) text += "  " + example + '\n';
  std::vector<Flag> common = Job::common_flags();
  for (const Flag& own : command.flags)
    std::erase_if(common, [&](const Flag& flag) { return flag.name == own.name; });
  return text + flag_section("Flags", command.flags) +
         flag_section("Flags of the models", model_flags()) + flag_section("Common flags", common) +
         model_section();
}

}  // namespace tmix::cli
