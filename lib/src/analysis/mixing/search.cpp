#include "analysis/mixing/search.hpp"

namespace tmix {

std::vector<Index> Search::open_starts() const {
  if (start) return {*start};
  return suspects ? *suspects : every_state(analysis.size());
}

double norm_limit(const Search& search) {
  const double eps = to_double(search.eps);
  switch (search.distance) {
    case Distance::tv:
      return 2 * eps;
    case Distance::kl:
      return std::sqrt(std::expm1(eps));
    case Distance::hellinger:
      return std::sqrt(2.0) * eps;
    default:
      return eps;
  }
}

std::size_t slowest_of(const std::vector<Estimate>& distances) {
  std::size_t slowest = 0;
  for (std::size_t j = 1; j < distances.size(); ++j) {
    const Estimate &a = distances[j], &b = distances[slowest];
    if (a.exact && b.exact ? *a.exact > *b.exact : a.value - a.error > b.value + b.error)
      slowest = j;
  }
  return slowest;
}

}  // namespace tmix
