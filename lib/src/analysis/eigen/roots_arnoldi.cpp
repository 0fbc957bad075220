#include "analysis/blocks/kernel.hpp"
#include "analysis/eigen/block_spectrum.hpp"
#include "analysis/eigen/two_sided.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

/// A block with an invariant subspace projected out, which leaves its other eigenvalues.
class Deflated {
 public:
  Deflated(const Sparse<double>& matrix, const Context& context)
      : matrix_(matrix), transposed_(matrix.transpose()), context_(context) {}

  Eigen::Index remaining() const { return matrix_.rows() - std::ssize(basis_); }

  void remove(Vector<double> v) {
    const double size = v.norm();
    project(v);
    project(v);
    if (v.norm() > 1e-7 * size) basis_.push_back(v.normalized());
  }

  /// Σ coefficient_k A^k.
  MapPair polynomial(const std::vector<double>& coefficients) const {
    const auto with = [&](const Sparse<double>& matrix) -> LinearMap {
      return [this, &matrix, coefficients](Vector<double> v) {
        context_.report("finding eigenvalues");
        const Rows rows{matrix.outerIndexPtr(), matrix.innerIndexPtr(), matrix.valuePtr()};
        project(v);
        const Dense<double> base = v;
        Dense<double> sum = coefficients.back() * base, next(v.size(), 1);
        for (auto k = std::ssize(coefficients) - 2; k >= 0; --k) {
          sweep_block(rows, {.base = coefficients[k]}, sum, base, next);
          v = next;
          project(v);
          sum = v;
        }
        return v;
      };
    };
    return {with(matrix_), with(transposed_)};
  }

 private:
  void project(Vector<double>& v) const {
    for (const Vector<double>& q : basis_) v -= q.dot(v) * q;
  }

  const Sparse<double>& matrix_;
  Sparse<double> transposed_;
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

}  // namespace

Roots extreme_roots(const ClassBlock<double>& block, Extreme end, Index count, double entry_error,
                    const Context& context) {
  Deflated deflated(block.matrix, context);
  if (block.invariant.size() > 0) deflated.remove(block.invariant);
  Roots roots;
  while (std::ssize(roots) < count && deflated.remaining() > 0) {
    Vector<double> start = random_vector(block.matrix.rows(), roots.size()).normalized();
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
    const double work = static_cast<double>(block.matrix.nonZeros()) *
                        static_cast<double>(coefficients.size() + 16);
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

}  // namespace tmix
