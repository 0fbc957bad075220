#include "tmix/dynamics/scan.hpp"

#include <fmt/core.h>

#include <numeric>

#include "tmix/base/error.hpp"

namespace tmix {

void Scan::complete_order(int sites) {
  for (const int site : order_) {
    if (site < 0 || site >= sites) {
      throw InputError(
          fmt::format("the scan visits site {}, but the sites are 0 to {}", site, sites - 1));
    }
  }
  if (!order_.empty()) return;
  order_.resize(sites);
  std::iota(order_.begin(), order_.end(), 0);
}

}  // namespace tmix
