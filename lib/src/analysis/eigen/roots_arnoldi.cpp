#include "analysis/blocks/kernel.hpp"
#include "analysis/eigen/block_spectrum.hpp"
#include "analysis/eigen/two_sided.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

/// A block with an invariant subspace projected out, which leaves its other eigenvalues.
class Deflated {
 public:
  Deflated(MapPair matrix, Eigen::Index size, const Context& context)
      : matrix_(std::move(matrix)), size_(size), context_(context) {}

  Eigen::Index size() const { return size_; }
  Eigen::Index remaining() const { return size_ - std::ssize(basis_); }

  void remove(Vector<double> v) {
    const double size = v.norm();
    project(v);
    project(v);
    if (v.norm() > 1e-7 * size) basis_.push_back(v.normalized());
  }

  /// Σ coefficient_k A^k.
  MapPair polynomial(const std::vector<double>& coefficients) const {
    const auto with = [&](const LinearMap& matrix) -> LinearMap {
      return [this, &matrix, coefficients](Vector<double> v) {
        context_.report("finding eigenvalues");
        project(v);
        Vector<double> sum = coefficients.back() * v;
        for (auto k = std::ssize(coefficients) - 2; k >= 0; --k) {
          sum = matrix(sum);
          if (coefficients[k] != 0) sum += coefficients[k] * v;
          project(sum);
        }
        return sum;
      };
    };
    return {with(matrix_.right), with(matrix_.left)};
  }

 private:
  void project(Vector<double>& v) const {
    for (const Vector<double>& q : basis_) v -= q.dot(v) * q;
  }

  MapPair matrix_;
  Eigen::Index size_;
  const Context& context_;
  std::vector<Vector<double>> basis_;
};

/// z^s orders the eigenvalues by modulus, and exp(s(z − 1)) by real part. Both spread them out.
std::vector<double> filter_coefficients(Extreme end, int s) {
  std::vector<double> coefficients(s + 1);
  coefficients.back() = 1;
  if (end == Extreme::modulus) return coefficients;
  coefficients = {std::exp(-s)};
  for (int k = 1; k <= s || coefficients.back() > 1e-18; ++k) {
    coefficients.push_back(coefficients.back() * s / k);
  }
  return coefficients;
}

/// `entries` is the work of one product.
Roots find_extreme(Deflated& deflated, double entries, Extreme end, Index count,
                   double entry_error) {
  Roots roots;
  while (std::ssize(roots) < count && deflated.remaining() > 0) {
    Vector<double> start = random_vector(deflated.size(), roots.size()).normalized();
    // A random vector has a part of about 1/√n along any direction, so this bounds the norm.
    const double norm =
        100 * std::sqrt(deflated.size()) * deflated.polynomial({0, 1}).right(start).norm();
    if (roots.empty() && norm < 1e-10)
      return Roots(count, {0, 0, norm + entry_error, norm + entry_error});
    // The highest power that leaves the top of the spectrum well above rounding. Primes, so that a
    // period rarely maps two eigenvalues to one.
    std::vector<double> coefficients;
    for (const int s : {1, 3, 11, 37, 127}) {
      std::vector<double> trial = filter_coefficients(end, s);
      const LinearMap filter = deflated.polynomial(trial).right;
      const Vector<double> image = filter(filter(start).normalized());
      const double growth = image.norm();
      if (s == 1 && !(growth > 1e-14))
        throw ConvergenceError("the remaining eigenvalues are too close to 0");
      if (s > 1 && !(growth > 1e-4)) break;
      start = image / growth;
      for (double& coefficient : trial) coefficient /= growth;
      coefficients = std::move(trial);
      if (growth < 0.05 && s > 3) break;
    }
    // A few seconds' worth. Eigenvalues that crowd the edge of a disc converge slowly.
    const double work = entries * static_cast<double>(coefficients.size() + 16);
    const auto max_products = static_cast<int>(std::clamp(3e9 / work, 300.0, 5000.0));
    const auto root =
        two_sided_root(deflated.polynomial(coefficients), deflated.polynomial({0, 1}), start,
                       entry_error + 16 * unit,
                       {.tolerance = 1e-14, .max_products = max_products, .subspace = 30});
    if (!root)
      throw ConvergenceError("Arnoldi's method did not converge to a well-conditioned eigenvalue");

    const bool real = std::abs(root->value.imag()) <= root->error;
    const double error = root->error + (roots.empty() ? 0 : to_double(roots.back().error));
    roots.push_back({root->value.real(), real ? 0 : std::abs(root->value.imag()), error, error});
    const bool mostly_real = root->right.real().norm() > 0.5;
    if (!real || mostly_real) deflated.remove(root->right.real());
    if (!real || !mostly_real) deflated.remove(root->right.imag());
    if (!real) roots.push_back({roots.back().re, -roots.back().im, error, error});
  }
  return roots;
}

}  // namespace

Roots extreme_roots(const ClassBlock<double>& block, Extreme end, Index count, double entry_error,
                    const Context& context) {
  const auto times = [](const Sparse<double>& matrix) -> LinearMap {
    return [&matrix](const Vector<double>& v) -> Vector<double> {
      const Dense<double> in = v;
      Dense<double> out(v.size(), 1);
      sweep_block({matrix.outerIndexPtr(), matrix.innerIndexPtr(), matrix.valuePtr()}, {}, in, in,
                  out);
      return out;
    };
  };
  const Sparse<double> transposed = block.matrix.transpose();
  Deflated deflated({times(block.matrix), times(transposed)}, block.matrix.rows(), context);
  if (block.invariant.size() > 0) deflated.remove(block.invariant);
  return find_extreme(deflated, static_cast<double>(block.matrix.nonZeros()), end, count,
                      entry_error);
}

Roots extreme_roots(const Operator& op, Extreme end, Index count, const Context& context) {
  // Conjugated by √π, P is a contraction.
  const Vector<double> root = op.facts().pi.cwiseSqrt(), inverse = root.cwiseInverse();
  const auto times = [&op](Side side, const Vector<double>& before,
                           const Vector<double>& after) -> LinearMap {
    return [&, side](const Vector<double>& v) -> Vector<double> {
      const Dense<double> in = v.cwiseProduct(before);
      Dense<double> out(v.size(), 1);
      op.apply(side, {}, in, in, out);
      return out.cwiseProduct(after);
    };
  };
  Deflated deflated({times(Side::functions, inverse, root), times(Side::laws, root, inverse)},
                    op.size(), context);
  deflated.remove(root);
  return find_extreme(deflated, op.facts().work, end, count, op.facts().step_error);
}

}  // namespace tmix
