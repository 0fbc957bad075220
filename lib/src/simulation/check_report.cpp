#include "tmix/simulation/check_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ostream>

namespace tmix {

std::string to_string(TestVerdict verdict) {
  constexpr std::array words = {"skipped", "passed", "inconclusive", "failed"};
  return words.at(static_cast<std::size_t>(verdict));
}

bool CheckReport::passed() const {
  return std::ranges::count(tests, TestVerdict::failed, &TestResult::verdict) == 0;
}

bool CheckReport::conclusive() const {
  return !passed() ||
         std::ranges::count(tests, TestVerdict::inconclusive, &TestResult::verdict) == 0;
}

TestResult CheckReport::test(std::string_view name) const {
  TestResult worst{.name = std::string(name)};
  for (const TestResult& result : tests) {
    if (result.name == name && result.verdict >= worst.verdict) worst = result;
  }
  return worst;
}

std::ostream& operator<<(std::ostream& out, const CheckReport& report) {
  for (const TestResult& test : report.tests) {
    out << '\n' << test.name << ": " << to_string(test.verdict);
    if (test.exact && test.sampled) {
      out << fmt::format(" ({}: exact {:.5g}, sampled {:.5g})", test.quantity, *test.exact,
                         *test.sampled);
    }
    if (!test.detail.empty()) out << "; " << test.detail;
  }
  return out << '\n';
}

}  // namespace tmix
