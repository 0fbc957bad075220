#pragma once

#include <vector>

#include "tmix/analysis/analysis.hpp"
#include "tmix/analysis/spectrum.hpp"

namespace tmix {

/// The chain on blocks of states, whose distances from π at every t are those of `chain` from
/// `start`. `block` labels each state with any number. The blocks are numbered in the order of
/// their first states, and named after them. Its eigenvalues are some of the chain's, so its gaps
/// may be larger.
///
/// The distances are kept if the start is a block of its own and the time reversal lumps: it enters
/// each block with the same chance from all the states of another. That P lumps is not enough. Both
/// are verified, in fractions if there are any and otherwise to 30 digits, at the cost of a pass
/// over P. Throws InputError with a witness if either fails, or the chain is reducible.
Analysis lump(const Analysis& chain, const std::vector<long>& block, Index start);

/// Whether the states of the analysis are classes of the chain's states.
inline bool is_lumped(const Analysis& analysis) {
  return analysis.source().state_count() != analysis.size();
}

// The rest speak of the whole chain behind a result of analyze_lumped(). Each throws LimitError
// where the classes do not determine the answer.

/// The non-zero entries of P.
Integer whole_transitions(const Analysis& lumped);

/// The `top` eigenvalues of largest real part, each as often as its multiplicity.
std::vector<Eigenvalue> whole_spectrum(const Analysis& lumped, Index top);

struct LikelyState {
  std::string name;
  Estimate pi;
};

/// The `top` likeliest states, ties in lexicographic order. With `exact`, π is in fractions.
std::vector<LikelyState> whole_likeliest(const Analysis& lumped, Index top, bool exact = false);

}  // namespace tmix
