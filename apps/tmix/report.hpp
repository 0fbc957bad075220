#pragma once

#include "sweep.hpp"
#include "watchdog.hpp"

namespace tmix::cli {

/// The table of a command, with some rows for each chain of the sweep.
class Report {
 public:
  /// `columns` follow those that name the chain. `digits` is the default of --digits.
  Report(Job& job, const std::vector<Column>& columns, int digits = 6,
         Temperature temperature = Temperature::swept, DynamicsUse use = DynamicsUse::swept);

  Sweep& sweep() { return sweep_; }

  /// Calls `rows` for each chain. After bad input for one chain the others go on, and after a limit
  /// or an interrupt they do not. Either is reported, and sets the job's exit code.
  void for_each_chain(const std::function<void(const Setting&, const AnyChain&)>& rows);
  /// The same, with P built.
  void for_each_analysis(const std::function<void(const Setting&, const Analysis&)>& rows);
  /// The same with AnyChain::analyze_mixing(), from --start.
  void for_each_mixing(const std::function<void(const Setting&, const Analysis&)>& rows);

  void add(const std::vector<Cell>& cells);
  /// Shows the rows so far. It is done before each chain; call it before other long work.
  void flush();
  /// A sentence under the table about the current chain.
  void note(const std::string& sentence);
  /// note(), or a notice in the formats that have no notes.
  void warn(const std::string& sentence);
  /// A sentence under the table about all of it.
  void caption(const std::string& sentence);
  /// Says in the caption what one step of each dynamics is.
  void describe_steps();

 private:
  Job& job_;
  Sweep sweep_;
  TableWriter writer_;
  std::string label_;
  Watchdog watchdog_;
};

}  // namespace tmix::cli
