#pragma once

#include <optional>

#include "analysis/solvers/absorber.hpp"
#include "tmix/analysis/analysis.hpp"
#include "tmix/analysis/operator.hpp"

namespace tmix {

/// An eigenpair of S = √(P ∘ Pᵀ), with eigenvalue sign · (1 − rate).
struct Mode {
  double rate;
  double error;
  /// Relative, in the map that the solver was given.
  double residual;
  Vector<double> vector;
};

/// Finds the eigenpairs of a reversible chain from one end of its spectrum, slowest first: the top
/// for sign 1, and the bottom for sign −1. Each search is kept clear of √π and of the modes before
/// it, which is what finds repeated eigenvalues.
class ModeSearch {
 public:
  virtual ~ModeSearch() = default;

  const std::vector<Mode>& modes() const { return modes_; }
  /// Every mode not yet found has at least this rate.
  double horizon() const { return horizon_; }
  int sign() const { return sign_; }
  virtual std::string method() const = 0;

  /// Each returns false if the solver did not converge, or `most` modes were not enough.
  bool find_first(std::size_t count);
  bool find_below(double rate, std::size_t most);

  /// Shrinks the modes beyond the horizon in each column of a block of functions, relative to those
  /// found. False if that would take too long.
  virtual bool smooth(Dense<double>& functions) const = 0;

 protected:
  ModeSearch(const Analysis& analysis, int sign);

  /// The slowest mode that is left. Its rate is wanted to about the relative `accuracy`.
  virtual std::optional<Mode> next(Vector<double> start, double accuracy) const = 0;
  /// May lower the errors of the modes, now that the horizon has moved away from them.
  virtual void sharpen() {}
  void deflate(Vector<double>& v) const;

  const Operator& op_;
  const Classes& classes_;
  const Context& context_;
  int sign_;
  Vector<double> root_pi_;
  std::vector<Mode> modes_;

 private:
  bool exhausted() const;
  bool add_next(Vector<double> start);
  Vector<double> fresh_start() const;

  double horizon_ = 0;
  bool failed_ = false;
};

/// The Lanczos method on a Chebyshev filter of S. It keeps ten digits of rates down to about 1e-8.
ModeSearch& lanczos_search(const Analysis& analysis, int sign);

/// The Lanczos method on the inverse of I − sign · S, which finds rates of any size to the same
/// relative accuracy. Null unless the chain is irreducible and within the range of doubles.
ModeSearch* inverse_search(const Analysis& analysis, int sign);

/// Whichever of the two knows the slowest mode best, or has shown that none is slower than
/// `ceiling`. The second is tried only if the first falls short. Null if both fail.
ModeSearch* best_search(const Analysis& analysis, int sign, double ceiling = HUGE_VAL);

/// The Green's function of the chain stopped at its likeliest state. On functions of mean 0 it
/// inverts I − P, up to a constant. Null if doubles are too narrow. Precondition: one closed class.
std::unique_ptr<Absorber<double>> grounded_solver(const Analysis& analysis);

}  // namespace tmix
