#include "tmix/exact/tempered_chain.hpp"

#include <fmt/core.h>

#include "exact/formulas.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

struct Branch {
  Index to;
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
  }
  formulas.seal();
  return branches;
}

}  // namespace

TemperedChain::TemperedChain(std::shared_ptr<const Source> source,
                             std::shared_ptr<const StateSpace> space,
                             std::shared_ptr<const CostLevels> levels, LevelConfiguration& x,
                             const std::function<void(Recorder&)>& step, Context context)
    : source_(std::move(source)), levels_(std::move(levels)), context_(std::move(context)) {
  const auto formulas = std::make_shared<Formulas>();
  const Branches branches = record(size(), x, step, *formulas, context_);
  formulas_ = formulas;

  // A counting sort by target, which leaves each target's branches in the order of their origins.
  std::vector<Index> ends(size() + 1);
  for (const Branch& branch : branches.all) ++ends[branch.to + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Index> origins(branches.all.size());
  terms_.resize(branches.all.size());
  for (Index from = 0; from < size(); ++from) {
    most_branches_ = std::max(most_branches_, branches.offsets[from + 1] - branches.offsets[from]);
    for (Index k = branches.offsets[from]; k < branches.offsets[from + 1]; ++k) {
      const Index place = ends[branches.all[k].to]++;
      origins[place] = from;
      terms_[place] = branches.all[k].formula;
    }
  }
  offsets_ = {0};
  for (Index to = 0, k = 0; to < size(); ++to) {
    for (const Index begin = k; k < ends[to]; ++k) {
      if (k > begin && origins[k] == origins[k - 1]) continue;
      columns_.push_back(origins[k]);
      first_term_.push_back(k);
    }
    offsets_.push_back(static_cast<Index>(columns_.size()));
  }
  first_term_.push_back(static_cast<Index>(terms_.size()));

  for (Index k = 0; k < transitions(); ++k) {
    roundings_ = std::max(roundings_, first_term_[k + 1] - first_term_[k]);
  }
  roundings_ += formulas->roundings();
  for (Index state = 0; space->unlabeled() && state < size(); ++state) {
    labellings_.push_back(space->labellings(state));
  }
  require_equilibrium();
}

std::size_t TemperedChain::formula_count() const { return formulas_->size(); }

void TemperedChain::require_equilibrium() const {
  const Rational spread = levels().cost(levels().count() - 1) - levels().cost(0);
  const Rational beta = sgn(spread) > 0 ? Rational(1 / spread) : Rational(1);
  Sparse<double> transposed;
  fill(beta, transposed);
  const Vector<double> pi = equilibrium<double>(beta);
  Index state = 0;
  if (((transposed * pi - pi).array() / pi.array()).abs().maxCoeff(&state) > 1e-9) {
    throw InputError(fmt::format(
        "the dynamics does not preserve exp(-beta x cost): at beta = {}, the flow into {} is wrong",
        to_string(beta), source_->name(state)));
  }
}

template <class S>
TemperedChain::Rounding TemperedChain::fill(const Rational& beta, Sparse<S>& transposed) const {
  if (transposed.size() == 0) {
    context_.require_memory(
        (transitions() + 2.0 * static_cast<double>(formula_count())) * (scalar_bytes<S>() + 4),
        fmt::format("a stage on {} states", size()));
    transposed.resize(size(), size());
    transposed.resizeNonZeros(transitions());
    std::ranges::copy(offsets_, transposed.outerIndexPtr());
    std::ranges::copy(columns_, transposed.innerIndexPtr());
  }
  const std::vector<S> values = formulas_->evaluate<S>(levels(), beta);
  S* const entries = transposed.valuePtr();
  parallel_chunks(transitions(), 32768, [&](Index first, Index last) {
    for (Index k = first; k < last; ++k) {
      S sum = values[terms_[first_term_[k]]];
      for (Index i = first_term_[k] + 1; i < first_term_[k + 1]; ++i) sum += values[terms_[i]];
      entries[k] = std::move(sum);
    }
  });
  S smallest = 1;
  for (const S& value : values) {
    if (value > 0 && value < smallest) smallest = value;
  }
  // A row's Σ p |ln p| is at most the logarithm of its number of branches.
  return {(roundings_ - 3 * to_double(log(smallest))) * roundoff<S>(),
          (roundings_ + 3 * std::log(most_branches_)) * roundoff<S>(), Wide(smallest)};
}

template <class S>
Vector<S> TemperedChain::equilibrium(const Rational& beta) const {
  const Boltzmann<S> weight(levels(), beta);
  const int best = weight.likelier(0, levels().count() - 1);
  std::vector<S> of_level(levels().count());
  for (int level = 0; level < levels().count(); ++level) of_level[level] = weight(best, level);
  Vector<S> pi(size());
  std::conditional_t<is_double<S>, long double, S> total = 0;
  for (Index state = 0; state < size(); ++state) {
    pi[state] = of_level[levels().of(state)];
    if (!labellings_.empty()) pi[state] *= convert<S>(labellings_[state]);
    total += pi[state];
  }
  return pi / S(total);
}

#define TMIX_INSTANTIATE(S)                                                                \
  template TemperedChain::Rounding TemperedChain::fill(const Rational&, Sparse<S>&) const; \
  template Vector<S> TemperedChain::equilibrium(const Rational&) const;
TMIX_INSTANTIATE(double)
TMIX_INSTANTIATE(Wide)

}  // namespace tmix
