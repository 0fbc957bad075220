#pragma once

#include <utility>

#include "tmix/chain/configuration.hpp"
#include "tmix/chain/factor.hpp"

namespace tmix {

/// Throws InputError unless 0 ≤ hold < 1.
Factor hold_probability(const Number& hold);

/// A model with a dynamics, which stays put with probability `hold`.
///
/// A dynamics is a type with `void step(auto& x, auto& chance) const`, which changes the
/// configuration x and takes all its randomness from `chance`:
///   uniform(n)                   one of 0, …, n − 1
///   coin(factor)                 true with that probability
///   accept(ratio[, hastings])    true with probability min(1, ratio × hastings)
///   heat_bath(weights)           an index, in proportion to the weights
///   pick(factors)                an index, with those probabilities, which sum to 1
/// A Sampler answers with random draws, which is simulation. An Explorer replays the step over
/// every combination of answers, which is a row of P.
///
/// Optional members: `symmetric` (see SymmetricChain), `single_site` (see LocalChain),
/// `spectrum_floor`, a number below which P has no eigenvalue, and
/// `require(model)`, which throws InputError if the dynamics cannot run on the model.
template <Model M, class D>
class Chain {
 public:
  using ModelType = M;

  Chain(M model, D dynamics, const Number& hold = 0)
      : model_(std::move(model)), dynamics_(std::move(dynamics)), hold_(hold_probability(hold)) {
    if constexpr (requires { dynamics_.require(model_); }) dynamics_.require(model_);
  }

  const M& model() const { return model_; }
  const D& dynamics() const { return dynamics_; }
  const Rational& hold() const { return hold_.exact().factor; }

  void step(auto& x, auto& chance) const {
    if (hold_.rounded() > 0 && chance.coin(hold_)) return;
    dynamics_.step(x, chance);
  }

  double spectrum_floor() const {
    double floor = -1;
    if constexpr (requires { dynamics_.spectrum_floor; }) floor = dynamics_.spectrum_floor;
    return hold_.rounded() + hold_.complement() * floor;
  }

 private:
  M model_;
  D dynamics_;
  Factor hold_;
};

}  // namespace tmix
