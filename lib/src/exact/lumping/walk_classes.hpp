#pragma once

#include "analysis/whole_chain.hpp"
#include "tmix/exact/group_walk.hpp"

namespace tmix {

/// A walk on the orders of a deck, lumped onto classes of which the first is the start alone. The
/// law from one start determines all of Pᵗ, so no eigenvalue is lost. A class weighs its size.
class WalkClasses : public Source, public Target, public WholeChain {
 public:
  /// `mean_sign` is that of the rearrangement that one step makes.
  WalkClasses(Word start, Rational mean_sign)
      : start_(std::move(start)), mean_sign_(std::move(mean_sign)) {}

  Integer state_count() const override { return Integer::factorial(cards()); }
  std::string name(Index state) const override;
  Index find(std::string_view name) const override;
  const Target* target() const override { return this; }
  std::optional<Index> representative_start() const override { return 0; }

  std::optional<Vector<double>> costs() const override { return std::nullopt; }
  Rational cost(Index /*state*/) const override { return 0; }

  Integer transitions(const Analysis& lumped) const override;
  Estimate least_pi(const Analysis& /*lumped*/) const override {
    return Estimate::of(Rational(1, state_count()));
  }
  std::vector<Eigenvalue> spectrum(const Analysis& lumped, Index top) const override;
  std::vector<LikelyState> likeliest(const Analysis& lumped, Index top, bool exact) const override;

 protected:
  int cards() const { return static_cast<int>(start_.size()); }
  /// One order of the class, when the start is the ordered deck.
  virtual Word member(Index state) const = 0;

 private:
  Word start_;
  Rational mean_sign_;
};

/// The walk that makes each transposition with chance `each`, and otherwise holds, on cycle types.
std::shared_ptr<const Source> lump_transpositions(const Rational& each, const Word& start,
                                                  const Context& context);

}  // namespace tmix
