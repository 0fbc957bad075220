#pragma once

#include "tmix/exact/chain_source.hpp"
#include "tmix/exact/recorder.hpp"

namespace tmix {

/// The chains for π ∝ exp(−β cost) at every β at once. The states, the pattern of P and a formula
/// for each entry are found once, so that P at another β costs a few steps.
/// S is double or Wide below.
class TemperedChain {
 public:
  static constexpr int zero_formula = 1;

  /// The formulas at one β.
  template <class S>
  struct Values {
    std::vector<S> of_formula;
    /// The error of each, relative to it, unless it stands in for a smaller one.
    Wide relative;
    /// The errors of a row of P, added up.
    Wide per_row;
    /// The least that is positive.
    Wide smallest;
  };

  /// See temper(). `step` runs the chain on `x`.
  TemperedChain(std::shared_ptr<const Source> source, std::shared_ptr<const StateSpace> space,
                std::shared_ptr<const CostLevels> levels, LevelConfiguration& x,
                const std::function<void(Recorder&)>& step, Context context);

  /// For the names of the states.
  const Source& source() const { return *source_; }
  const Context& context() const { return context_; }
  const CostLevels& levels() const { return *levels_; }
  Index size() const { return static_cast<Index>(offsets_.size()) - 1; }
  Index transitions() const { return offsets_.back(); }
  std::size_t formula_count() const;

  /// The states that can move to `state`, which are the same at every β, and the state itself if it
  /// holds at some β.
  std::span<const Index> predecessors(Index state) const {
    return {columns_.data() + offsets_[state], columns_.data() + offsets_[state + 1]};
  }

  /// The formulas of the moves from those states.
  std::span<const int> formulas_into(Index state) const {
    return {entries_.data() + offsets_[state], entries_.data() + offsets_[state + 1]};
  }

  template <class S>
  Values<S> evaluate(const Rational& beta) const;

  /// Pᵀ, with the pattern that serves every β.
  template <class S>
  Sparse<S> transposed(const Values<S>& values) const;

  /// π at β.
  template <class S>
  Vector<S> equilibrium(const Rational& beta) const;

 private:
  void require_equilibrium() const;

  std::shared_ptr<const Source> source_;
  std::shared_ptr<const CostLevels> levels_;
  Context context_;
  std::shared_ptr<const Formulas> formulas_;
  /// Pᵀ, with a formula for each entry.
  std::vector<Index> offsets_, columns_;
  std::vector<int> entries_;
  int roundings_ = 0;
  Index most_branches_ = 0;
  /// By state. Empty unless the states are partitions.
  std::vector<Integer> labellings_;
};

/// The chain at every β. Only the model's states and costs are used, not its own β or λ. The
/// dynamics must depend on β only through ratio() and conditional(), and pass those straight to the
/// chance. Throws InputError if it does not preserve exp(−β cost), and LimitError if it would not
/// fit.
template <Model M, class D>
requires HasCost<M> TemperedChain temper(const Chain<M, D>& chain, const Context& context = {}) {
  struct WithModel : LevelConfiguration {
    using ModelType [[maybe_unused]] = M;
    const M& model() const { return *definition; }
    const M* definition;
  };
  const auto space = std::make_shared<const StateSpace>(WordRules(chain.model()), context);
  const auto source = std::make_shared<const ChainSource<Chain<M, D>>>(chain, space);
  const auto levels = std::make_shared<const CostLevels>(*source, space->size(), context);
  WithModel x{{*space, *levels, chain.model().values()}, &chain.model()};
  return {source, space, levels, x, [&](Recorder& chance) { chain.step(x, chance); }, context};
}

}  // namespace tmix
