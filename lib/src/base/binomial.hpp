#pragma once

#include "tmix/base/rational.hpp"

namespace tmix {

/// C(n, k) for n ≥ 0. It is 0 unless 0 ≤ k ≤ n.
inline Integer choose(int n, int k) {
  Integer result = 0;
  if (k >= 0) mpz_bin_uiui(result.get_mpz_t(), n, k);
  return result;
}

}  // namespace tmix
