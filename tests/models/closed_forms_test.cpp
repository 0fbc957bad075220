#include <doctest/doctest.h>

#include <cmath>

#include "tmix/tmix.hpp"

using namespace tmix;

namespace {

doctest::Approx near(double value, double tolerance = 1e-10) {
  return doctest::Approx(value).epsilon(tolerance).scale(0);
}

Analysis barrier(const Number& beta) {
  return analyze(Chain(Landscape({3, 1, 10, 0, 3}, {.beta = beta}), NeighbourMetropolis(path(5))));
}

}  // namespace

TEST_CASE("hard-core Metropolis is Glauber sped up by (1 + λ)/max(1, λ)") {
  for (const double lambda : {0.25, 1.0, 3.0}) {
    const HardCore model(petersen(), {.lambda = lambda});
    const Analysis glauber = analyze(Chain(model, Glauber{}));
    const Analysis metropolis = analyze(Chain(model, Metropolis{}));
    const double factor = (1 + lambda) / std::max(1.0, lambda);
    const Dense<double> identity = Dense<double>::Identity(76, 76);
    const Dense<double> difference = (metropolis.matrix().toDense() - identity) -
                                     factor * (glauber.matrix().toDense() - identity);
    CHECK(difference.cwiseAbs().maxCoeff() < 1e-15);
    CHECK(metropolis.gap() == near(factor * glauber.gap()));
  }
}

TEST_CASE("toggling with no edges has period 2") {
  const Analysis toggle = analyze(Chain(HardCore(empty(4)), Metropolis{}));
  CHECK(toggle.classes().period() == 2);
  CHECK(mixing_time(toggle).status == MixingStatus::periodic);
  CHECK(gaps(toggle).abs_gap.value == 0);
}

TEST_CASE("Glauber on the 3-colourings of the 5-cycle has two classes") {
  const Analysis colourings = analyze(Chain(Coloring(cycle(5), {.colors = 3}), Glauber{}));
  CHECK(colourings.size() == 30);
  CHECK(colourings.classes().closed.size() == 2);
  CHECK(mixing_time(colourings).status == MixingStatus::reducible);
}

TEST_CASE("Ising on the n-cycle has gap (1 − tanh 2β)/n") {
  for (const auto& [n, beta] : {std::pair(5, 0.3), std::pair(12, 0.5), std::pair(6, 10.0)}) {
    const double expected = 2 / (std::exp(4 * beta) + 1) / n;
    CHECK(analyze(Chain(Ising(cycle(n), {.beta = beta}), Glauber{})).gap() == near(expected));
  }
}

TEST_CASE("Glauber with no edges has the eigenvalues 1 − j/n, C(n, j) times each") {
  const auto eigenvalues = spectrum(analyze(Chain(HardCore(empty(5)), Glauber{})));
  REQUIRE(eigenvalues.size() == 32);
  for (int next = 0, j = 0; const int multiplicity : {1, 5, 10, 10, 5, 1}) {
    for (int copy = 0; copy < multiplicity; ++copy)
      CHECK(std::abs(to_double(eigenvalues[next++].re) - (1 - j / 5.0)) < 1e-13);
    ++j;
  }
}

TEST_CASE("two states that hold with α are at distance |2α − 1|ᵗ/2") {
  const Graph edge = path(2);
  for (const Rational& alpha : {fraction(1, 10), fraction(1, 2), fraction(3, 4)}) {
    const Analysis chain = analyze(Chain(Walk(edge), RandomWalk(edge), alpha));
    const auto exact = distance_curve(chain, {.steps = {0, 1, 7, 80}, .exact = true});
    const auto rounded = distance_curve(chain, {.steps = {0, 1, 7, 80}});
    for (std::size_t i = 0; i < exact.size(); ++i) {
      const Rational expected = pow(abs(2 * alpha - 1), exact[i].t.get_si()) / 2;
      CHECK(exact[i].distance.exact == expected);
      CHECK(std::abs(to_double(rounded[i].distance) - to_double(expected)) <=
            1e-9 * to_double(expected));
    }
  }
}

TEST_CASE("the barrier 3, 1, 10, 0, 3 is crossed at the rate exp(−9β)") {
  CHECK(barrier(2).matrix().coeff(1, 2) == near(std::exp(-18) / 2));
  CHECK(barrier(30).gap() == near(std::exp(-270) / 4));
}

TEST_CASE("the slowest start of hard-core on the 5×5 grid is the smaller checkerboard") {
  const Analysis chain = analyze(Chain(HardCore(grid(5, 5)), Glauber{}));
  const auto from = [&](int even, int odd) {
    Word word(25);
    for (int v = 0; v < 25; ++v) word[v] = v % 2 == 0 ? even : odd;
    return chain.source().find(word_name(word));
  };
  CHECK(chain.mixing_time({.start = from(0, 0)}) == 30);
  CHECK(chain.mixing_time({.start = from(1, 0)}) == 200);
  const MixingTime worst = mixing_time(chain);
  CHECK(worst.t == 219);
  CHECK(worst.worst_start == from(0, 1));
}
