// A new dynamics is one step that takes all its randomness from `chance`. The same lines then give
// exact matrices, in doubles or fractions, and simulation.

#include <tmix/tmix.hpp>

/// Redraws two different sites in turn.
struct TwoSites {
  void step(auto& x, auto& chance) const {
    const int first = chance.uniform(x.sites());
    const int second = (first + 1 + chance.uniform(x.sites() - 1)) % x.sites();
    for (const int site : {first, second}) x.set(site, chance.heat_bath(x.conditional(site)));
  }
};

int main() try {
  const tmix::HardCore model(tmix::empty(5), {.lambda = "3/2"});
  const auto one = tmix::analyze(tmix::Chain(model, tmix::Glauber{}));
  const auto two = tmix::analyze(tmix::Chain(model, TwoSites{}));
  fmt::print("one site:  gap {:.4f}  t_mix {}\n", one.gap(), one.mixing_time());
  fmt::print("two sites: gap {:.4f}  t_mix {}\n", two.gap(), two.mixing_time());

  const tmix::Comparison comparison = tmix::compare(one, two);
  fmt::print("same pi: {}, dominates: {}\n", comparison.same_stationary,
             comparison.peskun == tmix::Peskun::second);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
