#include "catalogue.hpp"
#include "tmix/exact/tempered_chain.hpp"

namespace tmix::cli {

Analysis AnyChain::analyze_mixing(const Context& context, const std::string& /*start*/) const {
  return analyze(context);
}

TemperedChain AnyChain::temper(const Context& /*context*/) const {
  throw InputError("the model has no cost, so it cannot be annealed");
}

}  // namespace tmix::cli
