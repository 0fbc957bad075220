#include "exact/annealer.hpp"

#include "analysis/blocks/kernel.hpp"
#include "exact/formulas.hpp"
#include "exact/stage_powers.hpp"

namespace tmix {

template <class S>
Annealer<S>::Annealer(const TemperedChain& chain, std::optional<Index> start)
    : chain_(chain), laws_(Dense<S>::Zero(chain.size(), 2)), scratch_(laws_) {
  if (start) {
    laws_(*start, 0) = 1;
  } else {
    laws_.col(0) = chain.equilibrium<S>(0);
    relative_ = total_ = (4.0 + chain.size()) * roundoff<S>();
    log_least_ = log(Wide(laws_.col(0).minCoeff()));
  }
  laws_.col(1) = laws_.col(0);
  collect_visits();
  for (Index state = 0; state < chain.size(); ++state) {
    longest_row_ = std::max<Index>(longest_row_, std::ssize(chain.predecessors(state)));
  }
}

template <class S>
StageResult Annealer<S>::run(const Stage& stage) {
  chain_.context().check();
  if (stage.steps > 0) {
    const TemperedChain::Rounding rounding = chain_.fill(stage.beta, transposed_);
    const bool squares = stage_cost<S>(chain_, stage.steps).squares();
    squares ? square(stage.steps) : step(stage.steps);
    add_error(rounding, stage.steps, squares);
  }
  return measure(stage.beta);
}

template <class S>
void Annealer<S>::collect_visits() {
  S arrived = 0;
  for (const Index optimum : chain_.levels().optima())
    arrived += std::exchange(laws_(optimum, 1), 0);
  visited_ += arrived;
}

template <class S>
void Annealer<S>::step(const Integer& steps) {
  for (long left = steps.get_si(); left > 0; --left) {
    if (left % 16 == 0) chain_.context().report("annealing");
    if constexpr (is_double<S>) {
      sweep_block(
          {transposed_.outerIndexPtr(), transposed_.innerIndexPtr(), transposed_.valuePtr()}, {},
          laws_, laws_, scratch_);
      laws_.swap(scratch_);
    } else {
      laws_ = sparse_product(transposed_, laws_);
    }
    collect_visits();
  }
}

template <class S>
void Annealer<S>::square(const Integer& steps) {
  const auto advance = [&](const Dense<S>& matrix, int column) {
    Dense<S> law = laws_.col(column);
    apply_power(matrix, steps, law, chain_.context());
    laws_.col(column) = law;
  };
  Dense<S> matrix(transposed_);
  advance(matrix, 0);
  if (laws_.col(1).sum() == 0) return;
  for (const Index optimum : chain_.levels().optima()) {
    matrix.col(optimum).setZero();
    matrix(optimum, optimum) = 1;
  }
  advance(matrix, 1);
  collect_visits();
}

template <class S>
void Annealer<S>::add_error(const TemperedChain::Rounding& rounding, const Integer& steps,
                            bool squared) {
  const Wide t(steps), n(chain_.size());
  const auto visits = static_cast<double>(chain_.levels().optima().size()) + 1;
  const Wide sums = (squared ? 4 * n : Wide(longest_row_ + visits)) * roundoff<S>();
  // Rescaling the matrix adds the error of a row's sum to each of its entries.
  const Wide rescaling = squared ? rounding.per_row : Wide(0);
  relative_ += t * (rounding.relative + rescaling + sums);
  const Wide in_all = t * (rounding.per_row + rescaling + sums);
  total_ += squared ? std::min(in_all, error_at_any_time<S>(chain_.size(), rounding.relative,
                                                            bit_length(steps)))
                    : in_all;

  const Wide least(least_probability<S>());
  log_least_ += t * log(rounding.smallest);
  if (log_least_ < log(least) + 20) underflow_ += 4 * t * n * (n + chain_.transitions()) * least;
}

template <class S>
Estimate Annealer<S>::mean(const S& value, const Wide& range) const {
  // First-order bounds hold only while they are small.
  const Wide in_proportion = relative_ < 0.01 ? 1.1 * relative_ * Wide(value) : Wide::infinity();
  const Wide summing =
      (is_double<S> ? 4 + chain_.size() / 2048.0 : 4.0 + chain_.size()) * roundoff<S>();
  return {Wide(value),
          std::min(in_proportion, total_ * range) + underflow_ * range + summing * Wide(value)};
}

template <class S>
StageResult Annealer<S>::measure(const Rational& beta) const {
  using Sum = std::conditional_t<is_double<S>, long double, S>;
  const CostLevels& levels = chain_.levels();
  const Vector<S> pi = chain_.equilibrium<S>(beta);
  std::vector<Sum> mass(levels.count());
  Sum apart = 0;
  for (Index state = 0; state < chain_.size(); ++state) {
    mass[levels.of(state)] += laws_(state, 0);
    apart += abs(laws_(state, 0) - pi[state]);
  }
  const Rational one = 1;
  const Boltzmann<S> height(levels, one);
  Sum excess = 0;
  for (int level = 1; level < levels.count(); ++level)
    excess += mass[level] * height.energy(0, level);

  Estimate cost = mean(S(excess), Wide(height.energy(0, levels.count() - 1)));
  const Wide optimum(levels.cost(0));
  cost.error += 2 * (abs(optimum) + cost.value) * roundoff<Wide>();
  cost.value += optimum;
  Estimate distance = mean(1, 1);
  distance.value = Wide(S(apart)) / 2;
  distance.error += (8 + 3 * std::log(chain_.size())) * roundoff<S>();
  return {mean(S(mass[0]), 1), mean(visited_, 1), cost, distance};
}

template class Annealer<double>;
template class Annealer<Wide>;

}  // namespace tmix
