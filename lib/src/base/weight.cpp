#include "tmix/base/weight.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tmix/base/error.hpp"

namespace tmix {
namespace {

constexpr double smallest_double = 1e-300;
constexpr double largest_double = 1e300;
/// Leaves Wide room for products of hundreds of such weights.
constexpr long max_energy = 1'000'000;

/// exp(−energy). The moves of a chain share few energy differences, so recent ones are kept.
const Wide& exponential(const Rational& energy) {
  constexpr std::size_t capacity = 4096;
  thread_local std::map<Rational, Wide> known;
  thread_local long known_bits = 0;
  const long bits = WidePrecision::bits();
  if (known_bits != bits || known.size() > capacity) known.clear();
  known_bits = bits;
  if (const auto found = known.find(energy); found != known.end()) return found->second;
  if (abs(energy) > max_energy) {
    throw LimitError(fmt::format("beta times a cost difference is {}, beyond the limit of {}",
                                 to_string(abs(Wide(energy)), 3), max_energy));
  }
  const WidePrecision guard(bits + 32);
  return known[energy] = exp(-Wide(energy));
}

}  // namespace

template <>
Wide Weight::to<Wide>() const {
  if (is_zero() || sgn(energy) == 0) return Wide(factor);
  return Wide(factor) * exponential(energy);
}

template <>
double Weight::to<double>() const {
  if (is_zero()) return 0;
  const Wide value = abs(energy) > max_energy ? exp(log()) : to<Wide>();
  return std::clamp(to_double(value), smallest_double, largest_double);
}

template <>
Rational Weight::to<Rational>() const {
  if (is_zero() || sgn(energy) == 0) return factor;
  throw IrrationalError(fmt::format(
      "exact fractions need rational weights, but this chain involves exp({}), which is irrational",
      to_string(Rational(-energy))));
}

template <>
Rational Weight::complement<Rational>() const {
  return 1 - to<Rational>();
}

template <>
Wide Weight::complement<Wide>() const {
  if (is_zero() || sgn(energy) == 0) return Wide(complement<Rational>());
  if (Wide plain = 1 - to<Wide>(); abs(plain) > 0.25) return plain;
  // The weight is irrational, so not 1, and enough extra bits outlast the cancellation.
  for (long extra = 64;; extra *= 2) {
    const WidePrecision wider(WidePrecision::bits() + extra);
    Wide result = factor == 1 ? -expm1(-Wide(energy)) : 1 - to<Wide>();
    if (factor == 1 || abs(result) > ldexp(1, -extra)) return result;
  }
}

template <>
double Weight::complement<double>() const {
  return to_double(complement<Wide>());
}

bool Weight::at_least_one() const {
  if (is_zero() || sgn(energy) == 0) return factor >= 1;
  return factor == 1 ? sgn(energy) < 0 : complement<Wide>() < 0;
}

Wide Weight::log() const {
  return (factor == 1 ? Wide(0) : tmix::log(Wide(factor))) - Wide(energy);
}

void round_in_proportion(std::span<const Weight> weights, std::span<double> rounded) {
  const Weight& heaviest = *std::ranges::max_element(
      weights, [](auto& a, auto& b) { return !b.is_zero() && !(a / b).at_least_one(); });
  std::ranges::transform(weights, rounded.begin(), [&](const Weight& weight) {
    return weight.is_zero() ? 0 : (weight / heaviest).to<double>();
  });
}

double boltzmann(double energy) {
  return std::clamp(std::exp(-energy), smallest_double, largest_double);
}

}  // namespace tmix
