#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "tmix/base/estimate.hpp"

namespace tmix {

/// The chance that a report blames a correct sampler is at most this, over all its tests and at any
/// number of samples.
inline constexpr double false_alarm_rate = 1e-6;

/// From best to worst. `inconclusive` found no fault, but had too few samples to judge.
enum class TestVerdict { skipped, passed, inconclusive, failed };

std::string to_string(TestVerdict verdict);

struct TestResult {
  /// `stationary`, `irreducible`, `aperiodic`, `local_ratios`, `one_step`, `t_step` or `trace`.
  std::string name;
  TestVerdict verdict = TestVerdict::skipped;
  /// The witness of a failure, or why the test is inconclusive or skipped.
  std::string detail = {};
  /// What `exact` and `sampled` measure. The verdict rests on all the counts, not on this alone.
  std::string quantity = {};
  std::optional<double> exact = std::nullopt, sampled = std::nullopt;
  /// An upper bound on the chance that a correct sampler strays as far.
  std::optional<double> p_value = std::nullopt;
  std::int64_t samples = 0;
};

struct CheckReport {
  /// `t_step` comes once for each t.
  std::vector<TestResult> tests;
  /// The total variation from the chain's π to the target, if there is one of each.
  std::optional<Estimate> bias;

  /// No fault was found.
  bool passed() const;
  /// A fault was found, or every test had samples enough.
  bool conclusive() const;
  /// Passed, and conclusively: what a user's own test case should assert.
  explicit operator bool() const { return passed() && conclusive(); }

  /// The last of the worst results of that name; a skipped one if there is none.
  TestResult test(std::string_view name) const;
};

/// One line for each test. Test frameworks show it when an assertion on the report fails.
std::ostream& operator<<(std::ostream& out, const CheckReport& report);

}  // namespace tmix
