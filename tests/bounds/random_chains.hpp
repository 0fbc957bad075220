#pragma once

#include "tmix/analysis/matrix_source.hpp"
#include "tmix/base/random.hpp"

namespace tmix {

/// An irreducible chain: a ring with some other moves, whose weights span `decades` powers of ten.
inline Analysis random_chain(Random& random, Index size, bool reversible, int decades) {
  Dense<Rational> weights(size, size);
  const auto add = [&](Index x, Index y) {
    const Rational weight = (1 + random.below(9)) / pow(Rational(10), random.below(decades + 1));
    weights(x, y) += weight;
    if (reversible) weights(y, x) += weight;
  };
  const auto any = [&] { return static_cast<Index>(random.below(size)); };
  for (Index x = 0; x < size; ++x) add(x, (x + 1) % size);
  for (auto extra = random.below(2 * size); extra > 0; --extra) {
    const Index x = any();
    add(x, any());
  }
  Sparse<Rational> matrix(size, size);
  for (Index x = 0; x < size; ++x) {
    const Rational total = weights.row(x).sum();
    for (Index y = 0; y < size; ++y) {
      if (weights(x, y) != 0) matrix.insert(x, y) = weights(x, y) / total;
    }
  }
  matrix.makeCompressed();
  return Analysis(std::make_shared<MatrixSource>(matrix));
}

}  // namespace tmix
