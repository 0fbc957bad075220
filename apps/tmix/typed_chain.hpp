#pragma once

#include "catalogue.hpp"
#include "tmix/exact/chain_source.hpp"

namespace tmix::cli {

template <Model M, class D>
class TypedChain final : public AnyChain {
 public:
  explicit TypedChain(Chain<M, D> chain) : chain_(std::move(chain)) {}

  Analysis analyze(const Context& context) const override { return tmix::analyze(chain_, context); }

 private:
  Chain<M, D> chain_;
};

/// The chain of a model and a dynamics, with the setting's hold.
template <Model M, class D>
std::unique_ptr<AnyChain> make_chain(M model, D dynamics, const Setting& setting) {
  return std::make_unique<TypedChain<M, D>>(
      Chain(std::move(model), std::move(dynamics), setting["hold"]));
}

}  // namespace tmix::cli
