#include "sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tmix::cli {
namespace {

constexpr double max_chains = 1e9;

std::string phrase(const std::string& key, const std::string& value) {
  if (value == "-") return "standard input";
  return key == "graph" || key == "dynamics" || key == "file" || key == "points"
             ? value
             : key + " = " + value;
}

bool sets_temperature(const Parameter& parameter) {
  return parameter.name == "beta" || parameter.name == "lambda";
}

void require_cost(const ModelEntry& model, const Arguments& arguments) {
  const auto parameter = std::ranges::find_if(model.parameters, sets_temperature);
  if (parameter == model.parameters.end()) {
    throw InputError(model.name + " has no cost, so it cannot be annealed");
  }
  if (arguments.has("weights")) {
    throw InputError("--weights gives no cost to anneal; give --costs");
  }
  if (arguments.has(parameter->name)) {
    throw InputError("--" + parameter->name + " does not apply: the schedule sets the temperature");
  }
}

}  // namespace

Sweep::Sweep(Job& job, Temperature temperature, DynamicsUse use)
    : job_(job), model_(find_model(job.arguments().model())), temperature_(temperature) {
  const Arguments& arguments = job.arguments();
  if (temperature == Temperature::scheduled) require_cost(model_, arguments);
  if (model_.graph == GraphUse::required || arguments.has("graph")) {
    graphs_ = graph_choices(job);
    Axis& axis = axes_.emplace_back(Axis{"graph", {}});
    for (const GraphChoice& graph : graphs_) axis.names.push_back(graph.name);
  }
  for (int i = 0; i < model_.inputs && i < std::ssize(model_.flags); ++i) {
    const std::string& flag = model_.flags[i];
    if (arguments.has(flag)) axes_.push_back({flag, {arguments.text(flag)}});
  }
  for (const Parameter& parameter : model_.parameters) add_parameter(parameter);
  if (arguments.has("lazy") && arguments.has("hold"))
    throw InputError("--lazy is --hold 1/2; give only one of them");
  add_parameter({.name = "hold", .fallback = arguments.has("lazy") ? "1/2" : "0"});
  for (const Rational& hold : axes_.back().values) {
    if (sgn(hold) < 0 || hold >= 1)
      throw InputError("--hold must be at least 0 and below 1, not " + to_string(hold));
  }
  add_dynamics(use);
  for (const Axis& axis : axes_) {
    size_ *= axis.names.size();
    if (size_ > max_chains)
      throw LimitError(fmt::format("the sweep has more than {} chains, the limit", max_chains));
  }
  build_ = model_.prepare(job);
}

void Sweep::add_parameter(const Parameter& parameter) {
  if (temperature_ == Temperature::scheduled && sets_temperature(parameter)) return;
  if (parameter.optional && !job_.arguments().has(parameter.name)) return;
  Axis axis{parameter.name, {}, job_.arguments().numbers(parameter.name, parameter.fallback)};
  for (const Rational& value : axis.values) {
    if (parameter.count) Arguments::about(parameter.name, [&] { to_int(value, 1); });
    axis.names.push_back(to_string(value));
  }
  axes_.push_back(std::move(axis));
}

void Sweep::add_dynamics(DynamicsUse use) {
  std::vector<std::string> known;
  for (const DynamicsEntry& entry : model_.dynamics) known.push_back(entry.name);
  const Arguments& arguments = job_.arguments();
  const auto names = arguments.has("dynamics")
                         ? split(fmt::format("{}", fmt::join(arguments.all("dynamics"), ",")), ',')
                     : use == DynamicsUse::together ? known
                                                    : std::vector{known[0]};
  for (const std::string& name : names) {
    const auto entry = std::ranges::find(model_.dynamics, name, &DynamicsEntry::name);
    if (entry == model_.dynamics.end()) {
      Arguments::about("dynamics",
                       [&] { fail_choice(name, "a dynamics of " + model_.name, known); });
    }
    dynamics_.push_back(*entry);
  }
  if (use == DynamicsUse::swept) axes_.push_back({"dynamics", names});
}

Setting Sweep::at(std::size_t index) {
  Setting setting;
  setting.dynamics = dynamics_[0].name;
  if (temperature_ == Temperature::scheduled) setting.parameters["beta"] = 0;
  for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
    const std::size_t position = index % axis->names.size();
    index /= axis->names.size();
    if (!axis->values.empty()) setting.parameters[axis->key] = axis->values[position];
    if (axis->key == "dynamics") setting.dynamics = axis->names[position];
    if (axis->key != "graph") continue;
    if (!current_graph_ || current_graph_index_ != position)
      current_graph_ = graphs_[position].build();
    current_graph_index_ = position;
    setting.graph = current_graph_;
    setting.graph_name = axis->names[position];
  }
  if (setting.graph && setting.graph->weighted() && !model_.uses_edge_weights) {
    job_.console().notice(
        fmt::format("{} has edge weights, which {} ignores", setting.graph_name, model_.name));
  }
  return setting;
}

std::unique_ptr<AnyChain> Sweep::chain_at(Setting setting, const Rational& beta) const {
  setting.parameters["beta"] = beta;
  return build_(setting);
}

std::vector<Column> Sweep::columns() const {
  std::vector<Column> columns = {{"model", Shown::in_data}};
  for (const auto& [key, names, values] : axes_) {
    const std::size_t width = std::ranges::max(names, {}, &std::string::size).size();
    columns.push_back({key, names.size() > 1 ? Shown::always : Shown::in_data, values.empty(),
                       static_cast<int>(width)});
  }
  return columns;
}

std::vector<Cell> Sweep::cells(const Setting& setting) const {
  std::vector<Cell> cells = {model_.name};
  for (const auto& [key, names, values] : axes_) {
    if (values.empty()) {
      cells.emplace_back(key == "graph"      ? setting.graph_name
                         : key == "dynamics" ? setting.dynamics
                                             : names[0]);
    } else {
      cells.emplace_back(setting[key]);
    }
  }
  return cells;
}

std::string Sweep::title() const {
  std::string title = model_.name;
  for (const auto& [key, names, values] : axes_) {
    const bool goes_without_saying =
        (key == "hold" && names[0] == "0") || (key == "dynamics" && names[0] == model_.name);
    if (names.size() == 1 && !goes_without_saying) title += ", " + phrase(key, names[0]);
  }
  return title;
}

std::string Sweep::label(const Setting& setting) const {
  const std::vector<Cell> values = cells(setting);
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].names.size() > 1)
      parts.push_back(phrase(axes_[i].key, values[i + 1].write(Format::text)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace tmix::cli
