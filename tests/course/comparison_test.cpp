#include "tmix/exact/comparison.hpp"

#include <doctest/doctest.h>

#include "tmix/analysis/matrix_source.hpp"
#include "tmix/analysis/stationary.hpp"
#include "tmix/exact/reachable.hpp"

using namespace tmix;

namespace {

Analysis matrix(std::initializer_list<std::initializer_list<double>> rows) {
  return analyze(Dense<double>(rows));
}

}  // namespace

TEST_CASE("Peskun's order needs one pi, reversibility and every move") {
  const Analysis left = matrix({{0.5, 0.5, 0}, {0.5, 0.4, 0.1}, {0, 0.1, 0.9}});
  const Analysis right = matrix({{0.8, 0.2, 0}, {0.2, 0.6, 0.2}, {0, 0.2, 0.8}});
  const Analysis both = matrix({{0.5, 0.5, 0}, {0.5, 0.3, 0.2}, {0, 0.2, 0.8}});
  CHECK(compare(left, left).identical);
  CHECK(compare(left, left).peskun == Peskun::equal);
  CHECK(compare(left, right).peskun == Peskun::neither);
  CHECK(compare(both, right).peskun == Peskun::first);
  CHECK(compare(left, both).peskun == Peskun::second);
  CHECK(compare(left, right, {.exact = true}).max_difference.exact == fraction(3, 10));

  const Comparison turning = compare(left, matrix({{0.5, 0.5, 0}, {0, 0.5, 0.5}, {0.5, 0, 0.5}}));
  CHECK((turning.same_stationary && !turning.peskun));
  const Comparison biased = compare(left, matrix({{0.5, 0.5, 0}, {0.5, 0.4, 0.1}, {0, 0.2, 0.8}}));
  CHECK((!biased.same_stationary && !biased.peskun));
  CHECK_THROWS_AS(compare(left, matrix({{1.0}})), InputError);
}

TEST_CASE("a chain on the user's own states sees only those that its start reaches") {
  // A queue of even length up to 6, which is twice as likely to shrink as to grow.
  const Factor grows(fraction(1, 3));
  const auto step = [&](int& length, auto& chance) {
    length = std::clamp(length + (chance.coin(grows) ? 2 : -2), 0, 6);
  };
  const Analysis queue = analyze_reachable(2, step);
  CHECK(queue.size() == 4);
  CHECK(queue.source().name(0) == "2");
  CHECK(stationary(queue, {.exact = true}).pi[queue.source().find("6")].exact == fraction(1, 15));
  CHECK_THROWS_AS(queue.source().find("1"), InputError);

  const auto for_ever = [](int& count, auto& chance) { count += chance.uniform(2); };
  CHECK_THROWS_AS(analyze_reachable(0, for_ever, {.max_memory = 10'000'000}), LimitError);
}
