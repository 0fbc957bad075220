#pragma once

#include "tmix/analysis/curve.hpp"
#include "tmix/analysis/lumping.hpp"

namespace tmix {

/// The second base of a Source that is a lumping: what it knows of the chain it stands for.
class WholeChain {
 public:
  virtual ~WholeChain() = default;

  virtual Integer transitions(const Analysis& lumped) const = 0;
  virtual Estimate least_pi(const Analysis& lumped) const = 0;
  virtual std::vector<Eigenvalue> spectrum(const Analysis& lumped, Index top) const = 0;
  virtual std::vector<LikelyState> likeliest(const Analysis& lumped, Index top,
                                             bool exact) const = 0;
};

/// The same, where the classes alone do not give the gaps and distances. A state stands for any one
/// of its members as a start.
class WholeMixing : public WholeChain {
 public:
  virtual Gaps gaps() const = 0;
  virtual MixingTime mixing_time(const MixingOptions& options) const = 0;
  virtual std::vector<CurvePoint> curve(const CurveOptions& options) const = 0;
};

/// Throws InputError if the source is not one.
const WholeChain& whole_chain(const Analysis& lumped);

inline const WholeMixing* whole_mixing(const Analysis& analysis) {
  return dynamic_cast<const WholeMixing*>(&analysis.source());
}

}  // namespace tmix
