#pragma once

#include "analysis/eigen/krylov.hpp"
#include "tmix/base/error.hpp"

namespace tmix {

/// A LinearMap in the form that Spectra's solvers take.
struct SpectraMap {
  using Scalar = double;

  Eigen::Index rows() const { return size; }
  Eigen::Index cols() const { return size; }
  void perform_op(const double* in, double* out) const {
    Vector<double>::Map(out, size) = map(Vector<double>::Map(in, size));
  }

  const LinearMap& map;
  Eigen::Index size;
};

/// Runs solve(map, start, subspace), which gives Spectra's vector or an empty one, until the vector
/// passes the check. A solver that ran out of products is not tried again.
template <class Scalar>
std::optional<RitzPair<Scalar>> checked_pair(const LinearMap& map, const Vector<double>& start,
                                             const KrylovOptions& options, const auto& solve) {
  const auto check = [&](Vector<Scalar> vector) -> std::optional<RitzPair<Scalar>> {
    vector.normalize();
    Vector<Scalar> image = map(vector.real());
    if constexpr (!std::is_same_v<Scalar, double>) {
      if (!vector.imag().isZero(0)) image += Scalar(0, 1) * map(vector.imag());
    }
    const Scalar value = vector.dot(image);
    const double residual = (image - value * vector).norm() / std::abs(value);
    if (!(residual <= std::max(30 * options.tolerance, 1e-12))) return std::nullopt;
    return RitzPair<Scalar>{value, std::move(vector), residual};
  };
  // Spectra breaks down when it is started on an eigenvector.
  if (auto pair = check(start); pair && pair->residual <= std::max(options.tolerance, 1e-13))
    return pair;

  for (const int subspace : {options.subspace, 4, 3 * options.subspace}) {
    try {
      Vector<Scalar> vector =
          solve(SpectraMap{map, start.size()}, std::min<Eigen::Index>(subspace, start.size()));
      if (vector.size() == 0 && subspace == options.subspace) return std::nullopt;
      if (vector.size() == 0) continue;
      if (auto pair = check(std::move(vector))) return pair;
    } catch (const Error&) {
      throw;
    } catch (const std::runtime_error&) {  // Its small eigenproblem failed.
    }
  }
  return std::nullopt;
}

}  // namespace tmix
