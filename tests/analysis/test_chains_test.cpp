#include "analysis/test_chains.hpp"

#include <doctest/doctest.h>

#include "tmix/tmix.hpp"

using namespace tmix;

namespace chains {

Analysis hardcore(const Graph& graph, const Number& lambda, bool glauber, const Context& context) {
  const HardCore model(graph, {.lambda = lambda});
  return glauber ? analyze(Chain(model, Glauber{}), context)
                 : analyze(Chain(model, Metropolis{}), context);
}

Analysis ising(const Graph& graph, const Number& beta, bool glauber, const Number& field) {
  const Ising model(graph, {.beta = beta, .field = field});
  return glauber ? analyze(Chain(model, Glauber{})) : analyze(Chain(model, Metropolis{}));
}

Analysis landscape(const std::vector<Number>& costs, const Number& beta) {
  return analyze(
      Chain(Landscape(costs, {.beta = beta}), NeighbourMetropolis(path(std::ssize(costs)))));
}

Analysis walk(const Graph& graph) { return analyze(Chain(Walk(graph), RandomWalk(graph))); }

Sparse<double> random_matrix(int size, int transient, int seed) {
  Random random(seed);
  std::vector<Eigen::Triplet<double, Index>> entries;
  for (int x = 0; x < size; ++x) {
    entries.emplace_back(x, x + 1 < size ? x + 1 : transient, 0.5);
    for (const double share : {0.25, 0.125, 0.125})
      entries.emplace_back(x, transient + random.below(size - transient), share);
  }
  Sparse<double> matrix(size, size);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

}  // namespace chains

TEST_CASE("the random matrices have the classes that they promise") {
  const Analysis analysis = analyze(chains::random_matrix(100, 7, 0));
  CHECK(analysis.classes().count == 8);
  CHECK(analysis.classes().mixes());
  CHECK_FALSE(structure(analysis).reversible);
}
