#pragma once

#include "tmix/analysis/analysis.hpp"
#include "tmix/base/estimate.hpp"

namespace tmix {

/// The gaps as far as the eigenvalues near 1 decide them. Each is unknown if it is not found.
struct GapsNearOne {
  Estimate real_part = Estimate::unknown();
  Estimate modulus = Estimate::unknown();
};

// These work on the inverse of I − P, which has the slow eigenvalues to full relative accuracy, and
// need no reversibility. Precondition: one closed class.

/// From all the eigenvalues of the dense inverse.
GapsNearOne gaps_of_dense_inverse(const Analysis& analysis);

/// From the eigenvalue nearest to 1 alone. A rotation can be further away and yet slower, so the
/// caller must rule that out.
GapsNearOne gaps_of_nearest_root(const Analysis& analysis);

}  // namespace tmix
