#include "tmix/models/landscape.hpp"

#include "tmix/base/error.hpp"

namespace tmix {

Landscape::Landscape(const std::vector<Number>& costs, const Parameters& parameters)
    : beta_(parameters.beta.exact()) {
  if (costs.empty()) throw InputError("a landscape needs at least one cost");
  for (const Number& cost : costs) {
    costs_.push_back(cost.exact());
    energies_.push_back(to_double(Rational(beta_ * cost.exact())));
  }
}

}  // namespace tmix
