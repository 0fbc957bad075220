#include "tmix/dynamics/combinations.hpp"

#include "tmix/base/error.hpp"

namespace tmix {

std::vector<Factor> mixing_chances(std::span<const Number> weights) {
  Rational total = 0;
  for (const Number& weight : weights) {
    if (sgn(weight.exact()) < 0) {
      throw InputError("a weight of the mixture is negative: " + to_string(weight.exact()));
    }
    total += weight.exact();
  }
  if (sgn(total) == 0) throw InputError("the weights of the mixture are all 0");
  std::vector<Factor> chances;
  for (const Number& weight : weights) chances.emplace_back(Rational(weight.exact() / total));
  return chances;
}

}  // namespace tmix
