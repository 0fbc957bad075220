#pragma once

#include <vector>

#include "tmix/analysis/matrix_types.hpp"

namespace tmix {

struct ClosedClass {
  /// Its number among all the communicating classes.
  Index id;
  /// In increasing order.
  std::vector<Index> states;
  Index period;
};

/// The communicating classes of a chain, numbered in the order of their first states.
struct Classes {
  Index count = 0;
  std::vector<Index> class_of;
  /// For a state of a closed class, its cyclic class: each step adds 1, modulo the period.
  std::vector<Index> phase;
  std::vector<ClosedClass> closed;

  bool irreducible() const { return count == 1; }
  /// Whether the law converges to one π from every start.
  bool mixes() const { return closed.size() == 1 && closed.front().period == 1; }
  /// The least common multiple over the closed classes.
  Integer period() const;
};

/// Uses only which entries are stored. Linear time.
Classes find_classes(const Sparse<double>& matrix);

}  // namespace tmix
