// Lifting: a walk on a cycle that remembers its direction is not reversible, and mixes in about n
// steps where the plain walk needs about n² (Diaconis, Holmes and Neal, 2000).

#include <tmix/tmix.hpp>

/// Site 0 is a position on the cycle, and site 1 a direction: 0 or 1.
struct DirectedPositions {
  int length;

  int sites() const { return 2; }
  int values() const { return length; }
  bool admits(const tmix::Word& word, int site) const { return site == 0 || word[1] < 2; }
  tmix::Weight weight(const tmix::Word& /*word*/) const { return {}; }
};

struct Advance {
  void step(auto& x, auto& /*chance*/) const {
    x.set(0, (x[0] + (x[1] == 0 ? 1 : x.values() - 1)) % x.values());
  }
};

/// Turns round with probability 1/odds.
struct Turn {
  int odds;

  void step(auto& x, auto& chance) const {
    if (chance.coin(1, odds)) x.set(1, 1 - x[1]);
  }
};

int main() try {
  for (const int n : {25, 75}) {
    const auto walk = [n](int odds) {
      return tmix::analyze(tmix::Chain(DirectedPositions{n}, tmix::Product(Advance{}, Turn{odds})));
    };
    // A fair coin forgets the direction, which gives the plain walk.
    const tmix::Analysis plain = walk(2), lifted = walk(n);
    fmt::print("n = {}: plain t_mix {}, lifted t_mix {}, reversible: {}, backwards t_mix {}\n", n,
               plain.mixing_time(), lifted.mixing_time(), tmix::structure(lifted).reversible,
               tmix::time_reversal(lifted).mixing_time());
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
