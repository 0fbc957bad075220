#pragma once

#include <span>

#include "tmix/base/wide.hpp"

namespace tmix {

/// factor × exp(−energy), held exactly, where energy is β × cost. It becomes a scalar last, so it
/// never overflows and equal weights compare equal.
struct Weight {
  Rational factor = 1;
  Rational energy = 0;

  bool is_zero() const { return sgn(factor) == 0; }
  bool is_one() const { return sgn(energy) == 0 && factor == 1; }
  bool at_least_one() const;

  /// S is double, Wide or Rational. A double is kept within 10^±300 unless the weight is zero, so
  /// a possible move stays possible. Throws IrrationalError for a Rational unless energy is 0.
  template <class S>
  S to() const;

  /// 1 − weight, with full relative accuracy however close the weight is to 1.
  template <class S>
  S complement() const;

  /// The natural logarithm. Precondition: not zero.
  Wide log() const;

  friend Weight operator*(const Weight& a, const Weight& b) {
    return {a.factor * b.factor, a.energy + b.energy};
  }
  friend Weight operator/(const Weight& a, const Weight& b) {
    return {a.factor / b.factor, a.energy - b.energy};
  }
};

template <>
double Weight::to<double>() const;
template <>
Wide Weight::to<Wide>() const;
template <>
Rational Weight::to<Rational>() const;
template <>
double Weight::complement<double>() const;
template <>
Wide Weight::complement<Wide>() const;
template <>
Rational Weight::complement<Rational>() const;

/// Each weight over the largest, as Weight::to<double>() gives it.
void round_in_proportion(std::span<const Weight> weights, std::span<double> rounded);

/// exp(−energy) within 10^±300, as Weight::to<double>() gives it.
double boltzmann(double energy);

}  // namespace tmix
