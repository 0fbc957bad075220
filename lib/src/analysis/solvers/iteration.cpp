#include <Eigen/IterativeLinearSolvers>

#include "analysis/solvers/absorber.hpp"
#include "tmix/base/error.hpp"
#include "tmix/base/parallel.hpp"

namespace tmix {
namespace {

/// Iteration stops when the error left, relative to each entry, is estimated to be below this.
constexpr double tolerance = 1e-14;

/// The chance of leaving each state. A rounding here acts as a leak at every step, so the sums are
/// also kept in extended precision.
template <class S>
struct Escapes {
  explicit Escapes(const Sparse<S>& matrix) : rounded(matrix.rows()), extended(matrix.rows()) {
    for (Index x = 0; x < matrix.rows(); ++x) {
      for_row(matrix, x, [&](Index y, const S& entry) {
        if (y != x) extended[x] += entry;
      });
      rounded[x] = S(extended[x]);
    }
  }

  Vector<S> rounded;
  std::vector<std::conditional_t<is_double<S>, long double, S>> extended;
};

/// escape ∘ x = b + jumps · x on the free states, where the jumps are the moves among them.
template <class S>
class JumpSystem {
 public:
  /// `moves` is P, or its transpose for the forward direction.
  JumpSystem(const Sparse<S>& moves, const Escapes<S>& escapes, const std::vector<bool>& absorbing,
             const Context& context)
      : jumps_(moves), escapes_(escapes), absorbing_(absorbing), context_(context) {
    jumps_.prune([&](Index x, Index y, const S& /*entry*/) {
      return x != y && !absorbing[x] && !absorbing[y];
    });
  }

  Vector<S> solve(Vector<S> b) const {
    for (Index x = 0; x < b.size(); ++x) {
      if (absorbing_[x]) b[x] = 0;
    }
    Vector<S> x = Vector<S>::Zero(b.size());
    if (relax(b, x)) return x;
    if constexpr (is_double<S>) {
      if (refine(b, x)) return x;
    }
    throw ConvergenceError(
        "the chain has too many states to eliminate, and iteration on it does not converge");
  }

 private:
  /// One Gauss–Seidel sweep, which returns the largest change relative to the terms that made it.
  S sweep(const Vector<S>& b, Vector<S>& x, bool upward) const {
    S change = 0, term = 0;
    for (Index i = 0; i < b.size(); ++i) {
      const auto row = static_cast<Index>(upward ? i : b.size() - 1 - i);
      if (absorbing_[row]) continue;
      S sum = b[row], size = abs(sum);
      for_row(jumps_, row, [&](Index y, const S& entry) {
        term = entry;
        sum += term *= x[y];
        if constexpr (is_double<S>) size += abs(term);
      });
      // Wide floats only ever solve for b ≥ 0.
      if constexpr (!is_double<S>) size = sum;
      sum /= escape_[row];
      const S moved = abs(sum - x[row]) * escape_[row];
      if (moved > change * size) change = moved / size;
      x[row] = sum;
    }
    return change;
  }

  /// False if it is converging too slowly to be worth going on.
  bool relax(const Vector<S>& b, Vector<S>& x) const {
    constexpr int patience = is_double<S> ? 3000 : 100'000, stride = 4;
    double before = 1;
    for (int sweeps = stride; sweeps <= patience; sweeps += stride) {
      context_.report("relaxing");
      double change = 0;
      for (int i = 0; i < stride; ++i) change = to_double(sweep(b, x, i % 2 == 0));
      if (change <= 4 * unit) return true;
      const double rate = std::min(1.0, std::pow(change / before, 1.0 / stride));
      if (change < tolerance * (1 - rate)) return true;
      const bool settled = sweeps >= 64 && change > 1e-13;
      if (is_double<S> && settled && change * std::pow(rate, 600) > tolerance) return false;
      before = change;
    }
    return false;
  }

  /// Corrects x by Krylov solves for residuals taken in extended precision. Each system is scaled
  /// by the x found so far, so that its small entries converge too.
  bool refine(const Vector<double>& b, Vector<double>& x) const {
    const auto n = static_cast<Index>(b.size());
    double floor = 1;
    for (int round = 0; round < 40; ++round, floor *= 1e-7) {
      context_.report("solving");
      const Vector<double> scale = x.cwiseAbs().cwiseMax(floor * x.cwiseAbs().maxCoeff());
      Sparse<double> system = jumps_, identity(n, n);
      Vector<double> residual = Vector<double>::Zero(n);
      for (Index row = 0; row < n; ++row) {
        if (absorbing_[row]) continue;
        long double sum = b[row] - escapes_.extended[row] * x[row];
        for (Sparse<double>::InnerIterator it(system, row); it; ++it) {
          sum += static_cast<long double>(it.value()) * x[it.col()];
          it.valueRef() *= scale[it.col()] / scale[row] / escape_[row];
        }
        residual[row] = static_cast<double>(sum) / scale[row] / escape_[row];
      }
      identity.setIdentity();
      system = identity - system;
      Eigen::BiCGSTAB<Sparse<double>, Eigen::IdentityPreconditioner> solver(system);
      const Vector<double> step =
          solver.setTolerance(1e-9).setMaxIterations(20'000).solve(residual);
      if (!step.allFinite() || !(solver.error() < 1e-3)) return false;
      x += step.cwiseProduct(scale);
      const auto left = step.cwiseProduct(scale).array().abs() - 20 * tolerance * x.array().abs();
      if (left.maxCoeff() <= 0) return true;
    }
    return false;
  }

  Sparse<S> jumps_;
  const Escapes<S>& escapes_;
  const Vector<S>& escape_ = escapes_.rounded;
  const std::vector<bool>& absorbing_;
  const Context& context_;
};

template <class S>
class Iteration final : public Absorber<S> {
 public:
  Iteration(const Sparse<S>& matrix, std::vector<bool> absorbing, const Context& context)
      : matrix_(matrix), absorbing_(std::move(absorbing)), context_(context), escapes_(matrix) {}

  Dense<S> solve(const Dense<S>& b, Direction direction) const override {
    const bool forward = direction == Direction::forward;
    auto& system = forward ? forward_ : backward_;
    if (!system) {
      system.emplace(forward ? Sparse<S>(matrix_.transpose()) : matrix_, escapes_, absorbing_,
                     context_);
    }
    Dense<S> x(b.rows(), b.cols());
    parallel_for(b.cols(), [&](std::int64_t j) { x.col(j) = system->solve(b.col(j)); });
    return x;
  }

  Wide error(const Wide& entry_error) const override { return 64 * entry_error + 40 * tolerance; }
  std::string method() const override { return "iteration"; }

 private:
  const Sparse<S>& matrix_;
  std::vector<bool> absorbing_;
  const Context& context_;
  Escapes<S> escapes_;
  mutable std::optional<JumpSystem<S>> backward_, forward_;
};

}  // namespace

template <class S>
std::unique_ptr<Absorber<S>> iterate(const Sparse<S>& matrix, const std::vector<bool>& absorbing,
                                     const Context& context) {
  return std::make_unique<Iteration<S>>(matrix, absorbing, context);
}

template std::unique_ptr<Absorber<double>> iterate(const Sparse<double>&, const std::vector<bool>&,
                                                   const Context&);
template std::unique_ptr<Absorber<Wide>> iterate(const Sparse<Wide>&, const std::vector<bool>&,
                                                 const Context&);

}  // namespace tmix
