#pragma once

#include "tmix/base/error.hpp"
#include "tmix/exact/chain_source.hpp"
#include "tmix/simulation/chain_simulator.hpp"
#include "tmix/simulation/check.hpp"

// The checks of check.hpp in one call each, for a test case: CHECK(tmix::audit_step(chain, step)).

namespace tmix {

template <Model M, class D>
CheckReport check(const Chain<M, D>& chain, const CheckOptions& options = {},
                  const Context& context = {}) {
  const ChainSimulator simulator(chain);
  simulator.first_state(context);
  std::optional<Analysis> analysis;
  try {
    analysis = analyze(chain, context);
  } catch (const InputError& error) {
    // There are states, so a step has left them, and that is a fault of the chain.
    return {.tests = {{"stationary", TestVerdict::failed, error.what()}}, .bias = std::nullopt};
  }
  return check(*analysis, simulator, options);
}

template <Model M, class D>
CheckReport audit_step(const Chain<M, D>& chain, const ForeignStep& step,
                       const CheckOptions& options = {}, const Context& context = {}) {
  return audit_step(analyze(chain, context), ChainSimulator(chain), step, options);
}

namespace detail {
struct Stay {
  void step(auto& /*x*/, auto& /*chance*/) const {}
};
}  // namespace detail

template <Model M>
CheckReport audit_law(const M& model, const ForeignStep& step, const CheckOptions& options = {},
                      const Context& context = {}) {
  const Chain still(model, detail::Stay{});
  return audit_law(analyze(still, context), ChainSimulator(still), step, options);
}

}  // namespace tmix
