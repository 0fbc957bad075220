#include <doctest/doctest.h>

#include <atomic>

#include "tmix/base/context.hpp"
#include "tmix/base/error.hpp"
#include "tmix/base/estimate.hpp"
#include "tmix/base/parallel.hpp"
#include "tmix/base/weight.hpp"

using namespace tmix;

TEST_CASE("numbers are read exactly, and print so that they read back") {
  CHECK(parse_rational("0.1") == fraction(1, 10));
  CHECK(parse_rational("010") == 10);
  CHECK(parse_rational("-.5e1") == -5);
  CHECK(parse_rational("6/4") == fraction(3, 2));
  CHECK(Number(0.1).exact() == fraction(1, 10));
  for (const char* text : {"0.25", "-12.5", "1/3", "7", "1e-30", "1.25e-400", "0.001"}) {
    CHECK(to_string(parse_rational(text)) == text);
  }
  for (const char* text :
       {"", "nan", "inf", "1/0", "1.2.3", "1e", "--1", "0x10", ".", "1e999999"}) {
    CHECK_THROWS_AS(parse_rational(text), InputError);
  }
}

TEST_CASE("an estimate claims only the digits that its error leaves") {
  CHECK(Estimate{1.2345, 4e-4}.digits() == 4);
  CHECK(Estimate{1.2345, 6e-4}.digits() == 3);
  CHECK(Estimate{1e-20, 1e-16}.digits() == 0);
  CHECK(Estimate::unknown().digits() == 0);
  CHECK(Estimate::of(fraction(1, 3)).digits() == 17);
}

TEST_CASE("a weight keeps its digits near 1 and beyond the range of a double") {
  const Weight nearly_one{.energy = parse_rational("1e-60")};
  CHECK(abs(nearly_one.complement<Wide>() / 1e-60 - 1) < 1e-15);
  CHECK_FALSE(nearly_one.at_least_one());
  CHECK(Weight{.factor = 3, .energy = 1}.at_least_one());
  const Weight tiny{.energy = 5000};
  CHECK(to_string(tiny.to<Wide>(), 6) == "3.36969e-2172");
  CHECK(tiny.to<double>() > 0);
  CHECK_THROWS_AS(tiny.to<Rational>(), IrrationalError);
}

TEST_CASE("the precision follows work onto other threads, and failures come back") {
  const WidePrecision precision(300);
  std::atomic<int> precise = 0;
  parallel_for(64, [&](std::int64_t /*i*/) { precise += 1 + ldexp(1, -290) > 1; });
  CHECK(precise == 64);
  const Context context{.max_memory = 10};
  CHECK_THROWS_AS(parallel_for(64, [&](std::int64_t i) { context.require_memory(i, "this"); }),
                  LimitError);
}
