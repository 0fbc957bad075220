#pragma once

#include "tmix/chain/model.hpp"

namespace tmix {

/// States 0, …, n − 1 with π ∝ exp(−β cost). Its one site is the state.
class Landscape {
 public:
  struct Parameters {
    Number beta;
  };

  /// Throws InputError if there are no costs.
  Landscape(const std::vector<Number>& costs, const Parameters& parameters);

  static constexpr int sites() { return 1; }
  int values() const { return static_cast<int>(costs_.size()); }

  Weight weight(const Word& word) const { return {.energy = beta_ * cost(word)}; }
  Rational cost(const Word& word) const { return costs_[word[0]]; }

  double log_weight(const Word& word) const { return -energies_[word[0]]; }
  double ratio(const Word& word, int /*site*/, int value) const {
    return boltzmann(energies_[value] - energies_[word[0]]);
  }

 private:
  std::vector<Rational> costs_;
  Rational beta_;
  std::vector<double> energies_;
};

}  // namespace tmix
