#include "tmix/dynamics/shuffles.hpp"

#include <algorithm>
#include <functional>

namespace tmix {

Word inverse(const Word& deck) {
  Word position(deck.size());
  for (int i = 0; i < std::ssize(deck); ++i) position[deck[i]] = i;
  return position;
}

int increasing_suffix(const Word& deck) {
  return static_cast<int>(std::is_sorted_until(deck.rbegin(), deck.rend(), std::greater()) -
                          deck.rbegin());
}

int rising_sequences(const Word& deck) {
  const Word position = inverse(deck);
  int count = 1;
  for (int card = 1; card < std::ssize(deck); ++card) count += position[card] < position[card - 1];
  return count;
}

Word cycle_type(const Word& deck) {
  Word lengths;
  std::vector<bool> seen(deck.size());
  for (int first = 0; first < std::ssize(deck); ++first) {
    if (seen[first]) continue;
    lengths.push_back(0);
    for (int i = first; !seen[i]; i = deck[i]) {
      seen[i] = true;
      ++lengths.back();
    }
  }
  std::ranges::sort(lengths);
  return lengths;
}

}  // namespace tmix
