#include <Spectra/SymEigsSolver.h>

#include "analysis/eigen/spectra_map.hpp"
#include "tmix/base/random.hpp"

namespace tmix {

std::optional<RitzPair<double>> largest_eigenpair(const LinearMap& map, const Vector<double>& start,
                                                  const KrylovOptions& options) {
  const auto solve = [&](SpectraMap op, const Vector<double>& from,
                         Eigen::Index subspace) -> Vector<double> {
    Spectra::SymEigsSolver<SpectraMap> solver(op, 1, subspace);
    solver.init(from.data());
    const Eigen::Index restarts = 1 + options.max_products / (subspace / 2);
    if (solver.compute(Spectra::SortRule::LargestAlge, restarts, options.tolerance) == 0) return {};
    return solver.eigenvectors().col(0);
  };
  return checked_pair<double>(map, start, options, solve);
}

Vector<double> random_vector(Eigen::Index size, std::uint64_t stream) {
  Random random(0, stream);
  Vector<double> vector(size);
  for (double& entry : vector) entry = 2 * random.unit() - 1;
  return vector;
}

}  // namespace tmix
