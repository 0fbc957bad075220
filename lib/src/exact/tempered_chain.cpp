#include "tmix/exact/tempered_chain.hpp"

#include <fmt/core.h>

#include "exact/careful_sum.hpp"
#include "exact/formulas.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

static_assert(TemperedChain::zero_formula == Formulas::zero);

struct Branch {
  /// At its other end.
  Index state;
  int formula;
};

/// Every branch of every state, state by state.
struct Branches {
  std::vector<Branch> all;
  std::vector<Index> offsets = {0};
};

void require_room(const Branches& so_far, const Formulas& formulas, Index states,
                  const Context& context) {
  const double scale = states / static_cast<double>(so_far.offsets.size());
  const double branches = scale * static_cast<double>(so_far.all.size());
  const auto what = fmt::format("annealing {} states with about {:.3g} moves", states, branches);
  if (branches > std::numeric_limits<Index>::max() / 2.0) {
    throw LimitError(what + " is beyond the limit of 2^30 moves");
  }
  context.require_memory(48 * branches + 128.0 * static_cast<double>(formulas.size()), what);
}

Branches record(Index states, LevelConfiguration& x, const std::function<void(Recorder&)>& step,
                Formulas& formulas, const Context& context) {
  Branches branches;
  Recorder recorder(formulas);
  for (Index state = 0; state < states; ++state) {
    x.load(state);
    do {
      step(recorder);
      branches.all.push_back({x.state(), recorder.formula()});
      x.undo();
      if (branches.all.size() % (1 << 18) == 0) {
        context.report("building P", static_cast<double>(state) / states);
        require_room(branches, formulas, states, context);
      }
    } while (recorder.next());
    branches.offsets.push_back(static_cast<Index>(branches.all.size()));
    if (state == 1024) {
      require_room(branches, formulas, states, context);
      branches.all.reserve(branches.all.size() * states / state);
    }
  }
  return branches;
}

}  // namespace

TemperedChain::TemperedChain(std::shared_ptr<const Source> source,
                             std::shared_ptr<const StateSpace> space,
                             std::shared_ptr<const CostLevels> levels, LevelConfiguration& x,
                             const std::function<void(Recorder&)>& step, Context context)
    : source_(std::move(source)), levels_(std::move(levels)), context_(std::move(context)) {
  const auto formulas = std::make_shared<Formulas>();
  const Index states = space->size();
  if (const auto listed = std::move(space); listed->unlabeled()) {
    for (Index state = 0; state < states; ++state) labellings_.push_back(listed->labellings(state));
  }
  const Branches branches = record(states, x, step, *formulas, context_);

  // A counting sort by target, which leaves each target's branches in the order of their origins.
  std::vector<Index> ends(states + 1);
  for (const Branch& branch : branches.all) ++ends[branch.state + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Branch> arrivals(branches.all.size());
  for (Index from = 0; from < states; ++from) {
    most_branches_ = std::max(most_branches_, branches.offsets[from + 1] - branches.offsets[from]);
    for (Index k = branches.offsets[from]; k < branches.offsets[from + 1]; ++k) {
      arrivals[ends[branches.all[k].state]++] = {from, branches.all[k].formula};
    }
  }
  offsets_ = {0};
  columns_.reserve(arrivals.size());
  entries_.reserve(arrivals.size());
  std::vector<int> terms;
  for (Index to = 0, k = 0; to < states; ++to) {
    while (k < ends[to]) {
      const Index from = arrivals[k].state;
      for (terms.clear(); k < ends[to] && arrivals[k].state == from; ++k)
        terms.push_back(arrivals[k].formula);
      columns_.push_back(from);
      entries_.push_back(formulas->sum(terms));
    }
    offsets_.push_back(static_cast<Index>(columns_.size()));
  }
  formulas->seal();
  formulas_ = formulas;
  roundings_ = formulas->roundings();
  require_equilibrium();
}

std::size_t TemperedChain::formula_count() const { return formulas_->size(); }

void TemperedChain::require_equilibrium() const {
  const Rational spread = levels().cost(levels().count() - 1) - levels().cost(0);
  const Rational beta = sgn(spread) > 0 ? Rational(1 / spread) : Rational(1);
  const Vector<double> pi = equilibrium<double>(beta);
  Index state = 0;
  const Vector<double> next = transposed(evaluate<double>(beta)) * pi;
  if (((next - pi).array() / pi.array()).abs().maxCoeff(&state) > 1e-9) {
    throw InputError(fmt::format(
        "the dynamics does not preserve exp(-beta x cost): at beta = {}, the flow into {} is wrong",
        to_string(beta), source_->name(state)));
  }
}

template <class S>
TemperedChain::Values<S> TemperedChain::evaluate(const Rational& beta) const {
  std::vector<S> values = formulas_->evaluate<S>(levels(), beta);
  S smallest = 1;
  for (const S& value : values) {
    if (value > 0 && value < smallest) smallest = value;
  }
  // A row's Σ p |ln p| is at most the logarithm of its number of branches.
  return {std::move(values), (roundings_ - 3 * to_double(log(smallest))) * roundoff<S>(),
          (roundings_ + 3 * std::log(most_branches_)) * roundoff<S>(), Wide(smallest)};
}

template <class S>
Sparse<S> TemperedChain::transposed(const Values<S>& values) const {
  Sparse<S> matrix(size(), size());
  matrix.resizeNonZeros(transitions());
  std::ranges::copy(offsets_, matrix.outerIndexPtr());
  std::ranges::copy(columns_, matrix.innerIndexPtr());
  std::ranges::transform(entries_, matrix.valuePtr(),
                         [&](int formula) { return values.of_formula[formula]; });
  return matrix;
}

template <class S>
Vector<S> TemperedChain::equilibrium(const Rational& beta) const {
  const Boltzmann<S> weight(levels(), beta);
  const int best = weight.likelier(0, levels().count() - 1);
  std::vector<S> of_level(levels().count());
  for (int level = 0; level < levels().count(); ++level) of_level[level] = weight(best, level);
  Vector<S> pi(size());
  for (Index state = 0; state < size(); ++state) pi[state] = of_level[levels().of(state)];
  for (Index state = 0; state < std::ssize(labellings_); ++state)
    pi[state] *= convert<S>(labellings_[state]);
  return pi / careful_sum<S>(pi);
}

#define TMIX_INSTANTIATE(S)                                                         \
  template TemperedChain::Values<S> TemperedChain::evaluate(const Rational&) const; \
  template Sparse<S> TemperedChain::transposed(const Values<S>&) const;             \
  template Vector<S> TemperedChain::equilibrium(const Rational&) const;
TMIX_INSTANTIATE(double)
TMIX_INSTANTIATE(Wide)

}  // namespace tmix
