#pragma once

#include "tmix/chain/model.hpp"

namespace tmix {

/// States 0, …, n − 1 with π in proportion to given weights. Its one site is the state.
class WeightedLandscape {
 public:
  /// Throws InputError if there are no weights, or one is not positive.
  explicit WeightedLandscape(const std::vector<Number>& weights);

  static constexpr int sites() { return 1; }
  int values() const { return static_cast<int>(weights_.size()); }

  Weight weight(const Word& word) const { return {.factor = weights_[word[0]]}; }

  double log_weight(const Word& word) const { return to_double(weight(word).log()); }
  double ratio(const Word& word, int /*site*/, int value) const {
    if (!rounded_.empty()) return rounded_[value] / rounded_[word[0]];
    return Weight{.factor = weights_[value] / weights_[word[0]]}.to<double>();
  }

 private:
  std::vector<Rational> weights_;
  /// Empty if a ratio of two could leave the range of a double.
  std::vector<double> rounded_;
};

}  // namespace tmix
