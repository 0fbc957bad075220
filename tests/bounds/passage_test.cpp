#include "tmix/analysis/passage.hpp"

#include <doctest/doctest.h>

#include "bounds/random_chains.hpp"
#include "tmix/analysis/hitting.hpp"
#include "tmix/analysis/spectrum.hpp"
#include "tmix/base/error.hpp"

using namespace tmix;

TEST_CASE("each column of the passage times is the hitting time of one state, hot or cold") {
  Random random(3);
  for (const Index size : {1, 2, 7, 12, 13, 170, 171}) {
    const Analysis chain = random_chain(random, size, size % 2 == 0, size % 3 == 0 ? 40 : 0);
    const bool exact = size < 20;
    const Passage passage = first_passage(chain), finer = first_passage(chain, {.exact = exact});
    for (Index to = 0; to < size; to += 1 + size / 4) {
      const Hitting column = hitting(chain, {.targets = {to}, .exact = exact});
      for (Index from = 0; from < size; ++from) {
        const Estimate found = passage.mean_time(from, to), &expected = column.mean_time[from];
        CHECK(found.digits() >= 10);
        CHECK(abs(found.value - expected.value) <= found.error + expected.error);
        CHECK(finer.mean_time(from, to).exact == expected.exact);
      }
    }
  }
}

TEST_CASE("Kemeny's constant is the sum of 1/(1 - eigenvalue)") {
  Random random(4);
  const Analysis chain = random_chain(random, 30, true, 1);
  Wide sum = 0;
  for (const Eigenvalue& value : spectrum(chain))
    sum += value.re.value < 1 ? 1 / (1 - value.re.value) : 0;
  CHECK(abs(first_passage(chain).kemeny.value().value - sum) < 1e-9 * sum);
}

TEST_CASE("the Land of Oz has the passage times of Kemeny and Snell") {
  const Dense<double> oz{{0.5, 0.25, 0.25}, {0.5, 0, 0.5}, {0.25, 0.25, 0.5}};
  const Passage passage = first_passage(analyze(oz), {.exact = true});
  CHECK(passage.mean_time(0, 1).exact == 4);
  CHECK(passage.mean_time(0, 2).exact == fraction(10, 3));
  CHECK(passage.mean_time(1, 0).exact == fraction(8, 3));
  CHECK(passage.kemeny.value().exact == fraction(32, 15));
}

TEST_CASE("a reducible chain has infinite times and no constant, and a large one is refused") {
  const Passage passage = first_passage(analyze(Dense<double>{{0.75, 0.25}, {0, 1}}));
  CHECK(to_double(passage.mean_time(0, 1)) == 4);
  CHECK(isinf(passage.mean_time(1, 0).value));
  CHECK_FALSE(passage.kemeny);
  const Analysis dense =
      analyze(Dense<double>::Constant(500, 500, 0.002), {.max_memory = 5'000'000});
  CHECK_THROWS_AS(first_passage(dense), LimitError);
}
