#pragma once

#include <memory>

#include "analysis/scalar.hpp"
#include "tmix/analysis/classes.hpp"
#include "tmix/analysis/source.hpp"

namespace tmix {

/// π of a chain in the scalar S, and whether it is in detailed balance.
template <class S>
struct Equilibrium {
  /// Sums to 1 over each closed class; 0 on transient states.
  Vector<S> pi;
  /// Relative, on each entry. Infinite if doubles were too narrow.
  Wide error;
  /// The least π on the closed classes.
  Wide smallest;
  std::string method;

  bool reversible = false;
  /// For a reversible chain, the largest relative difference between the flows of a pair.
  Wide imbalance_size;
  /// Otherwise a one-way pair or an unbalanced cycle.
  std::vector<Index> imbalance;
  /// P(y, x) at the position of P(x, y), if the pattern is symmetric.
  std::shared_ptr<const Vector<S>> reverse;
};

/// Flows that differ by less than this, relatively, count as balanced unless S is exact.
inline constexpr double balance_tolerance = 1e-12;

/// π from `weights` if P preserves them, and nothing otherwise. `error` is theirs. `reverse` saves
/// finding the reverse entries again, if they are known.
template <class S>
std::optional<Equilibrium<S>> equilibrium_from_weights(
    const Sparse<S>& matrix, const Classes& classes, Vector<S> weights, const Wide& error,
    std::shared_ptr<const Vector<S>> reverse = nullptr);

/// π from P alone: by detailed balance, elimination, or a checked eigenvector.
template <class S>
Equilibrium<S> solve_equilibrium(const Sparse<S>& matrix, const Classes& classes,
                                 const Wide& entry_error, const Context& context);

/// Each state's weight over that of the first state in its class.
template <class S>
Vector<S> relative_weights(const Target& target, const Classes& classes, const Context& context);

/// Whether products and ratios of such numbers stay inside the range of a double.
inline bool comfortable(const Wide& value) { return value > 1e-140 && value < 1e140; }

}  // namespace tmix
