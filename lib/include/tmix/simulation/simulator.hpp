#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "tmix/base/context.hpp"
#include "tmix/base/random.hpp"
#include "tmix/chain/model.hpp"
#include "tmix/chain/schedule.hpp"

namespace tmix {

class Source;

/// π after setting one site to each of its values, over π now.
struct LocalRatios {
  /// From the model's weights alone.
  std::vector<Weight> defined;
  /// What a dynamics is given by ratio() and, up to a constant, by conditional().
  std::vector<double> ratio, conditional;
};

/// The current state of one run. Its Simulator must outlive it.
class Walker {
 public:
  virtual ~Walker() = default;

  /// Precondition: the word is a state.
  virtual void load(const Word& word) = 0;
  virtual void advance(std::int64_t steps, Random& random) = 0;
  virtual const Word& word() const = 0;
  /// Nothing if the model has no local formulas.
  virtual std::optional<LocalRatios> local_ratios(int /*site*/) { return std::nullopt; }
};

/// A chain as simulation sees it: something that steps, with no list of its states.
class Simulator {
 public:
  virtual ~Simulator() = default;

  virtual std::unique_ptr<Walker> walker() const = 0;

  virtual int sites() const = 0;
  virtual int values() const = 0;
  /// Some state, always the same. Throws InputError if there is none.
  virtual Word first_state(const Context& context) const = 0;
  virtual std::string name(const Word& word) const = 0;
  /// The inverse of name(). Throws InputError, saying why, unless it is a state.
  virtual Word parse(std::string_view name) const = 0;
  /// Nothing for a model without a cost.
  virtual std::optional<double> cost(const Word& /*word*/) const { return std::nullopt; }

  /// Whether every step has the same P, as it has not under a schedule.
  virtual bool homogeneous() const { return true; }
  /// Whether walkers may advance at the same time.
  virtual bool concurrent() const { return true; }
};

/// Steps by the rows of the source's P. Its one site is the index of the state. A step takes time
/// logarithmic in the length of the row.
std::shared_ptr<const Simulator> matrix_simulator(std::shared_ptr<const Source> source,
                                                  const Context& context = {});

using SimulatorAt = std::function<std::shared_ptr<const Simulator>(const Rational& beta)>;

/// Follows the schedule from each load(), and stays at its last β afterwards. `at` is called at
/// once for each β. Throws InputError if the schedule is empty, and LimitError if it is longer than
/// max_simulated_steps.
std::shared_ptr<const Simulator> annealed_simulator(const Schedule& schedule,
                                                    const SimulatorAt& at);

/// The most steps that one call takes, over all its runs: some hours of work.
inline constexpr double max_simulated_steps = 1e12;

/// `steps` as a built-in integer. Throws LimitError if `runs` times as many are beyond the limit.
std::int64_t simulated_steps(const Integer& steps, std::int64_t runs);

}  // namespace tmix
