#include "tmix/chain/chain.hpp"

#include "tmix/base/error.hpp"

namespace tmix {

Factor hold_probability(const Number& hold) {
  if (sgn(hold.exact()) < 0 || hold.exact() >= 1) {
    throw InputError("hold must be at least 0 and below 1, not " + to_string(hold.exact()));
  }
  return Factor(hold.exact());
}

}  // namespace tmix
