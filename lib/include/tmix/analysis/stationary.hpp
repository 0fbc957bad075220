#pragma once

#include <string>
#include <vector>

#include "tmix/base/estimate.hpp"

namespace tmix {

class Analysis;

struct StationaryOptions {
  /// In fractions. Throws IrrationalError if they do not exist.
  bool exact = false;
};

struct Stationary {
  /// One entry per state. Each closed class carries its own law, so sums to 1; transient states
  /// have 0.
  std::vector<Estimate> pi;
  /// `weights`, `detailed balance`, `elimination` or `eigenvector`.
  std::string method;
};

Stationary stationary(const Analysis& analysis, const StationaryOptions& options = {});

}  // namespace tmix
