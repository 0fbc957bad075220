#pragma once

#include <concepts>
#include <span>
#include <string>
#include <vector>

#include "tmix/base/weight.hpp"

namespace tmix {

/// A value in 0, …, values() − 1 for each site.
using Word = std::vector<int>;

/// Marks a site that the enumeration has not reached, in the words given to admits().
inline constexpr int unassigned = -1;

/// A law on words: which are admitted, and the exact weight of each. The concepts below name the
/// optional members, which constrain the words or make the model faster.
template <class M>
concept Model = requires(const M& model, const Word& word) {
  { model.sites() } -> std::convertible_to<int>;
  { model.values() } -> std::convertible_to<int>;
  { model.weight(word) } -> std::convertible_to<Weight>;
};

/// admits(word, site): the value at `site` conflicts with no other assigned site. A word is a state
/// if every site passes and its weight is not zero.
template <class M>
concept Constrained = requires(const M& model, const Word& word) {
  { model.admits(word, 0) } -> std::convertible_to<bool>;
};

/// log_weight(word) in double arithmetic. It also promises that no admitted word weighs zero.
template <class M>
concept HasLogWeight = requires(const M& model, const Word& word) {
  { model.log_weight(word) } -> std::convertible_to<double>;
};

/// cost(word) exactly, and optionally rounded_cost(word) in double arithmetic.
template <class M>
concept HasCost = requires(const M& model, const Word& word) {
  { model.cost(word) } -> std::convertible_to<Rational>;
};

/// The model keeps caches beside the word: M::State has a member `word`, load(word) makes one, and
/// assign(state, site, value) changes it. Otherwise the working state is the Word itself.
template <class M>
concept HasWorkingState = requires {
  typename M::State;
};

template <class M>
struct WorkingStateOf {
  using Type = Word;
};
template <HasWorkingState M>
struct WorkingStateOf<M> {
  using Type = typename M::State;
};
template <class M>
using WorkingState = typename WorkingStateOf<M>::Type;

/// ratio(state, site, value): weight after the change over weight before, within 10^±300, and 0
/// only if the result is not a state. Never asked of the current value. A model whose states all
/// weigh the same may return a bool, which saves a random draw; it must be true of the current
/// value.
template <class M>
concept HasLocalRatio = requires(const M& model, const WorkingState<M>& state) {
  { model.ratio(state, 0, 0) } -> std::convertible_to<double>;
};

/// conditional(state, site, weights): weights proportional to π of each value at the site.
template <class M>
concept HasConditional = requires(const M& model, const WorkingState<M>& state,
                                  std::span<double> weights) {
  model.conditional(state, 0, weights);
};

/// pair_conditional(state, u, v, weights): the same for two neighbours, with the values a at u and
/// b at v in place a × values() + b. It saves time where a constraint can forbid a change at u
/// alone.
template <class M>
concept HasPairConditional = requires(const M& model, const WorkingState<M>& state,
                                      std::span<double> weights) {
  model.pair_conditional(state, 0, 1, weights);
};

/// free_values(word, site): the ValueSet of those that give a state, in a model whose states all
/// weigh the same. It is used in place of conditional() where the values fit in one.
template <class M>
concept HasFreeValues = requires(const M& model, const Word& word) {
  model.free_values(word, 0);
};

/// name(word) and its inverse parse(text), in place of comma-separated values.
template <class M>
concept HasNames = requires(const M& model, const Word& word, std::string_view text) {
  { model.name(word) } -> std::convertible_to<std::string>;
  { model.parse(text) } -> std::convertible_to<Word>;
};

/// Comma-separated values.
std::string word_name(const Word& word);
/// The inverse of word_name(). Throws InputError for a wrong length or a value out of range.
Word parse_word(std::string_view text, int sites, int values);

template <Model M>
std::string state_name(const M& model, const Word& word) {
  if constexpr (HasNames<M>) {
    return model.name(word);
  } else {
    return word_name(word);
  }
}

/// Does not check that the model admits the word.
template <Model M>
Word parse_state(const M& model, std::string_view text) {
  if constexpr (HasNames<M>) {
    return model.parse(text);
  } else {
    return parse_word(text, model.sites(), model.values());
  }
}

template <HasCost M>
double rounded_cost(const M& model, const Word& word) {
  if constexpr (requires { model.rounded_cost(word); }) {
    return model.rounded_cost(word);
  } else {
    return to_double(Rational(model.cost(word)));
  }
}

}  // namespace tmix
