#include "simulation/evidence.hpp"

#include <doctest/doctest.h>

#include <vector>

namespace tmix {
namespace {

Evidence evidence_of(const std::vector<Outcome>& outcomes, double planned) {
  Evidence evidence;
  evidence.add(0, outcomes, planned);
  return evidence;
}

TEST_CASE("summed over every possible count, the chance of a p-value below a level is below it") {
  for (const auto& [a, b] : {std::pair(0.3, 0.5), {1e-3, 0.02}, {1e-9, 0.5}}) {
    for (const int n : {1, 7, 100}) {
      const double c = 1 - a - b;
      std::array<double, 3> chance{};
      constexpr std::array levels = {0.1, 1e-3, 2e-7};
      for (int i = 0; i <= n; ++i) {
        for (int j = 0; i + j <= n; ++j) {
          const int k = n - i - j;
          const double p =
              evidence_of({{0, a, i, true}, {1, b, j, false}, {2, c, k, true}}, n).p_value();
          const double mass =
              std::exp(std::lgamma(n + 1) - std::lgamma(i + 1) - std::lgamma(j + 1) -
                       std::lgamma(k + 1) + i * std::log(a) + j * std::log(b) + k * std::log(c));
          for (std::size_t l = 0; l < levels.size(); ++l) chance[l] += p <= levels[l] ? mass : 0;
        }
      }
      for (std::size_t l = 0; l < levels.size(); ++l) {
        CHECK(chance[l] <= levels[l]);
        if (n == 100) CHECK(chance[l] > 0);
      }
    }
  }
}

TEST_CASE("rare states are pooled, and a pool that is too full is the witness") {
  std::vector<Outcome> outcomes = {{0, 0.999, 9900, false}};
  for (Index state = 1; state <= 1000; ++state)
    outcomes.push_back({state, 1e-6, state % 10 == 0, false});
  const Evidence evidence = evidence_of(outcomes, 9999);
  CHECK(evidence.p_value() < 1e-30);
  CHECK(evidence.witness().draws == 10'000);
  CHECK((evidence.witness().states == 1000 || evidence.witness().first_state == 0));
}

TEST_CASE("small errors in many cells add up") {
  std::vector<Outcome> outcomes;
  outcomes.reserve(200);
  // Two standard deviations each, which no single cell would show.
  for (Index state = 0; state < 200; ++state) {
    outcomes.push_back({state, 0.005, state % 2 == 0 ? 10'200 : 9800, false});
  }
  CHECK(evidence_of(outcomes, 2e6).p_value() < 1e-30);
}

}  // namespace
}  // namespace tmix
