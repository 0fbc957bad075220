#pragma once

#include <optional>
#include <string>

#include "tmix/base/estimate.hpp"

namespace tmix {

class Analysis;

struct ComparisonOptions {
  /// In fractions, whatever the size. Throws IrrationalError if they do not exist.
  bool exact = false;
};

/// An entry of both matrices.
struct EntryPair {
  Index from;
  Index to;
  Estimate first;
  Estimate second;
};

/// Which chain is at least as likely as the other to make every move between different states. If
/// both are reversible with one π, that one estimates every mean with no more asymptotic variance,
/// and has no smaller gap (Peskun's order).
enum class Peskun { equal, first, second, neither };

struct Comparison {
  bool identical = false;
  /// They have the same closed classes with the same laws, or both preserve the same weights.
  bool same_stationary = false;
  /// max |P₁(x,y) − P₂(x,y)| and an entry that attains it, unless they are identical.
  Estimate max_difference;
  std::optional<EntryPair> witness;
  /// Absent unless both are reversible with the same π.
  std::optional<Peskun> peskun;
  /// A move that is likelier under the first chain, and one likelier under the second, if any is.
  std::optional<EntryPair> first_likelier, second_likelier;
  /// Entries that differ by less than this, relatively, count as equal. It is 0 in fractions,
  /// which are used where they exist up to 300,000 transitions.
  Wide tolerance;
};

/// Throws InputError unless the two chains have the same states in the same order.
Comparison compare(const Analysis& first, const Analysis& second,
                   const ComparisonOptions& options = {});

}  // namespace tmix
