#include "exact/lumping/walk_classes.hpp"

#include <fmt/core.h>

#include "analysis/scalar.hpp"
#include "tmix/base/error.hpp"

namespace tmix {

std::string WalkClasses::name(Index state) const {
  Word order = member(state);
  for (int& card : order) card = start_[card];
  return word_name(order);
}

Index WalkClasses::find(std::string_view name) const {
  if (parse_word(name, cards(), cards()) == start_) return 0;
  throw InputError("this lumped walk can start only from " + word_name(start_));
}

Integer WalkClasses::transitions(const Analysis& lumped) const {
  Integer outcomes = 0;
  for_row(lumped.matrix(), 0,
          [&](Index to, double /*entry*/) { outcomes += weight(to).factor.get_num(); });
  return outcomes * state_count();
}

/// From five cards on, every representation of the group but the trivial one and the sign has at
/// least n − 1 dimensions, and P holds that many copies of it.
std::vector<Eigenvalue> WalkClasses::spectrum(const Analysis& lumped, Index top) const {
  const auto refuse = [&](int known) {
    return LimitError(fmt::format(
        "the {}! orders are too many to list, and their classes give the multiplicities "
        "of only the first {} eigenvalues, which is the limit",
        cards(), known));
  };
  if (top > cards()) throw refuse(cards());
  std::vector<Eigenvalue> values = tmix::spectrum(lumped, {.top = std::min(top, 2)});
  if (top <= 2) return values;
  const Eigenvalue second = values[1];
  const bool real = abs(second.im.value) <= second.im.error;
  if (cards() < 5 || !real || abs(second.re.value - Wide(mean_sign_)) <= second.re.error)
    throw refuse(2);
  values.resize(top, second);
  return values;
}

std::vector<LikelyState> WalkClasses::likeliest(const Analysis& lumped, Index top,
                                                bool exact) const {
  Estimate pi = least_pi(lumped);
  if (!exact) pi.exact.reset();
  std::vector<LikelyState> states;
  for (Word deck = ordered_deck(cards()); std::ssize(states) < top;
       std::ranges::next_permutation(deck)) {
    states.push_back({word_name(deck), pi});
  }
  return states;
}

}  // namespace tmix
