#pragma once

#include "catalogue.hpp"
#include "graph_flag.hpp"
#include "tmix/io/table_writer.hpp"

namespace tmix::cli {

/// Where the temperature comes from. Under a schedule, --beta and --lambda are refused, each
/// Setting has beta = 0, and Sweep::chain_at() gives the chain of a stage.
enum class Temperature { swept, scheduled };

/// Taken `together`, the dynamics are by default all of the model's, and each Setting has the
/// first.
enum class DynamicsUse { swept, together };

/// The chains that the flags describe: graph × parameters × dynamics, the last changing fastest.
class Sweep {
 public:
  /// Checks the flags and reads the files. Throws InputError or LimitError.
  explicit Sweep(Job& job, Temperature temperature = Temperature::swept,
                 DynamicsUse use = DynamicsUse::swept);

  const ModelEntry& model() const { return model_; }
  const std::vector<DynamicsEntry>& dynamics() const { return dynamics_; }
  std::size_t size() const { return size_; }

  /// Builds its graph, unless the previous call did.
  Setting at(std::size_t index);
  std::unique_ptr<AnyChain> chain(const Setting& setting) const { return build_(setting); }
  /// The same with pi proportional to exp(-beta x cost). For hardcore, lambda = e^beta.
  std::unique_ptr<AnyChain> chain_at(Setting setting, const Rational& beta) const;

  /// The columns that say which chain a row is about. Display formats show only those that vary.
  std::vector<Column> columns() const;
  std::vector<Cell> cells(const Setting& setting) const;
  /// What all the chains have in common, as "hardcore, grid:4x4, glauber".
  std::string title() const;
  /// What sets this chain apart, as "lambda = 2". Empty if it is the only one.
  std::string label(const Setting& setting) const;

 private:
  /// One direction of the sweep.
  struct Axis {
    std::string key;
    std::vector<std::string> names;
    /// Of a parameter.
    std::vector<Rational> values = {};
  };

  void add_parameter(const Parameter& parameter);
  void add_dynamics(DynamicsUse use);

  Job& job_;
  const ModelEntry& model_;
  Temperature temperature_;
  std::vector<GraphChoice> graphs_;
  std::vector<DynamicsEntry> dynamics_;
  std::vector<Axis> axes_;
  std::size_t size_ = 1;
  Builder build_;
  std::size_t current_graph_index_ = 0;
  std::optional<Graph> current_graph_;
};

}  // namespace tmix::cli
