#pragma once

#include "tmix/chain/model.hpp"

// The dynamics of the Shuffle model. Each declares itself `blind`: it moves positions without
// looking at the cards, so it is a walk on the symmetric group and all starts are alike.
//
// Some have a statistic(deck) such that, from the ordered deck, the chance of an order at any time
// depends only on its statistic. See analyze_lumped().

namespace tmix {

/// Takes out the card at one position and puts it back so that it lies at the other.
void move_card(auto& x, int from, int to) {
  const int card = x[from];
  const int direction = from < to ? 1 : -1;
  for (int i = from; i != to; i += direction) x.set(i, x[i + direction]);
  x.set(to, card);
}

void swap_cards(auto& x, int i, int j) {
  const int card = x[i];
  x.set(i, x[j]);
  x.set(j, card);
}

/// The position of each card.
Word inverse(const Word& deck);
/// The number of cards at the bottom that are in increasing order.
int increasing_suffix(const Word& deck);
/// The number of runs k, k + 1, … that are interleaved in the deck.
int rising_sequences(const Word& deck);
/// The lengths of the permutation's cycles, in increasing order.
Word cycle_type(const Word& deck);

/// Moves a uniform card to the top.
struct RandomToTop {
  static constexpr bool blind = true;
  static Word statistic(const Word& deck) { return {increasing_suffix(deck)}; }

  void step(auto& x, auto& chance) const { move_card(x, chance.uniform(x.sites()), 0); }
};

/// Moves the top card to a uniform position.
struct TopToRandom {
  static constexpr bool blind = true;
  static Word statistic(const Word& deck) { return {increasing_suffix(inverse(deck))}; }

  void step(auto& x, auto& chance) const { move_card(x, 0, chance.uniform(x.sites())); }
};

/// Moves a uniform card to a uniform position.
struct RandomToRandom {
  static constexpr bool blind = true;
  /// P is random-to-top followed by its own adjoint.
  static constexpr double spectrum_floor = 0;

  void step(auto& x, auto& chance) const {
    const int from = chance.uniform(x.sites());
    move_card(x, from, chance.uniform(x.sites()));
  }
};

/// Swaps the cards at two independent uniform positions, which may be the same.
struct Transposition {
  static constexpr bool blind = true;
  static Word statistic(const Word& deck) { return cycle_type(deck); }

  void step(auto& x, auto& chance) const {
    const int i = chance.uniform(x.sites());
    swap_cards(x, i, chance.uniform(x.sites()));
  }
};

/// Swaps a uniform pair of different cards, which has period 2.
struct DistinctTransposition {
  static constexpr bool blind = true;
  static Word statistic(const Word& deck) { return cycle_type(deck); }

  void step(auto& x, auto& chance) const {
    if (x.sites() == 1) return;
    const int i = chance.uniform(x.sites());
    const int j = chance.uniform(x.sites() - 1);
    swap_cards(x, i, j + (j >= i));
  }
};

/// Picks one of the n − 1 adjacent pairs, and swaps it with probability 1/2.
struct AdjacentTransposition {
  static constexpr bool blind = true;
  static constexpr double spectrum_floor = 0;

  void step(auto& x, auto& chance) const {
    if (x.sites() == 1 || chance.uniform(2) == 0) return;
    const int i = chance.uniform(x.sites() - 1);
    swap_cards(x, i, i + 1);
  }
};

/// Gilbert–Shannon–Reeds: a binomial cut, and a uniform interleaving of the two packets.
struct Riffle {
  static constexpr bool blind = true;
  static Word statistic(const Word& deck) { return {rising_sequences(deck)}; }

  void step(auto& x, auto& chance) const {
    // A fair coin for each new position says which packet fills it.
    const Word deck = x.word();
    Word from_lower(deck.size());
    int upper = 0, lower = 0;
    for (int& coin : from_lower) lower += (coin = chance.uniform(2)) == 0;
    for (int i = 0; i < x.sites(); ++i) x.set(i, deck[from_lower[i] == 1 ? lower++ : upper++]);
  }
};

}  // namespace tmix
