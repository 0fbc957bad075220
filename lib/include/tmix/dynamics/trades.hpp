#pragma once

#include <utility>

// The dynamics of the Margins model, whose word is a matrix written row by row.

namespace tmix {

/// Two different numbers below n, with one branch for each unordered pair. Precondition: n ≥ 2.
std::pair<int, int> pick_pair(int n, auto& chance) {
  // A game of a round-robin tournament: the players on either side of `centre` in a ring of odd
  // size meet, and the last of an even number stands outside the ring and meets `centre`.
  const int ring = n - 1 + n % 2;
  const int centre = chance.uniform(ring);
  const int reach = 1 + chance.uniform(n / 2);
  if (2 * reach > ring) return {centre, ring};
  const int before = centre - reach, after = centre + reach;
  return {before < 0 ? before + ring : before, after < ring ? after : after - ring};
}

/// Picks two rows and two columns, and flips their 2 × 2 block if that keeps the sums.
struct Switch {
  static constexpr bool symmetric = true;
  static double site_updates() { return 4; }

  void step(auto& x, auto& chance) const {
    const int height = x.model().height(), width = x.model().width();
    if (height == 1 || width == 1) return;
    const auto [i, j] = pick_pair(height, chance);
    const auto [k, l] = pick_pair(width, chance);
    const int a = i * width + k, b = i * width + l, c = j * width + k, d = j * width + l;
    if (((x[a] ^ x[b]) & (x[a] ^ x[c]) & (x[c] ^ x[d])) == 0) return;
    for (const int site : {a, b, c, d}) x.set(site, 1 - x[site]);
  }
};

/// Picks two rows, and deals out afresh the columns in which they differ, keeping both sums.
class Curveball {
 public:
  static constexpr bool symmetric = true;
  /// P is an average of projections.
  static constexpr double spectrum_floor = 0;

  void prepare(const auto& model) { width_ = model.width(); }
  double site_updates() const { return 2.0 * width_; }

  void step(auto& x, auto& chance) const {
    if (x.model().height() == 1) return;
    const auto [i, j] = pick_pair(x.model().height(), chance);
    const int first = i * width_, second = j * width_;
    int differing = 0, ones = 0;
    for (int k = 0; k < width_; ++k) {
      differing += x[first + k] ^ x[second + k];
      ones += x[first + k] & ~x[second + k];
    }
    // Selection sampling, which has one branch for each deal.
    for (int k = 0; differing > 0; ++k) {
      if (x[first + k] == x[second + k]) continue;
      const int one = chance.coin(ones, differing--);
      ones -= one;
      x.set(first + k, one);
      x.set(second + k, 1 - one);
    }
  }

 private:
  int width_ = 0;
};

}  // namespace tmix
