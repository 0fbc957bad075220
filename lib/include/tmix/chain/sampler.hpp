#pragma once

#include <numeric>
#include <span>

#include "tmix/base/random.hpp"
#include "tmix/chain/factor.hpp"

namespace tmix {

/// The chance that answers a dynamics with random draws. See Chain.
class Sampler {
 public:
  explicit Sampler(const Random& random) : random_(random) {}

  int uniform(int n) { return static_cast<int>(random_.below(n)); }
  bool coin(const Factor& probability) { return random_.unit() < probability.rounded(); }
  bool accept(double ratio) { return random_.unit() < ratio; }
  bool accept(double ratio, const Factor& hastings) { return accept(ratio * hastings.rounded()); }

  int heat_bath(std::span<const double> weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    return draw(std::ssize(weights), total, [&](int i) { return weights[i]; });
  }

  int pick(std::span<const Factor> probabilities) {
    return draw(std::ssize(probabilities), 1, [&](int i) { return probabilities[i].rounded(); });
  }

 private:
  int draw(int count, double total, const auto& weight) {
    // Rounding can leave a sliver past the last weight; drawing again keeps zero weights out.
    while (true) {
      const double point = random_.unit() * total;
      double sum = 0;
      for (int i = 0; i < count; ++i) {
        if (point < (sum += weight(i))) return i;
      }
    }
  }

  Random random_;
};

}  // namespace tmix
