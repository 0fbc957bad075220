// A new model is a constraint and a weight. Every single-site dynamics and every analysis follows.

#include <tmix/tmix.hpp>

/// The sets of items that fit in a knapsack, with weight 2^worth.
struct Knapsack {
  std::vector<int> sizes = {2, 3, 4, 5}, worths = {2, 3, 4, 5};
  int capacity = 9;

  int sites() const { return static_cast<int>(sizes.size()); }
  int values() const { return 2; }
  // It also sees words that are partly unassigned, which prunes the search for states.
  bool admits(const tmix::Word& x, int /*site*/) const { return total(sizes, x) <= capacity; }
  tmix::Weight weight(const tmix::Word& x) const { return {tmix::pow(2, total(worths, x))}; }
  // Only annealing needs a cost.
  tmix::Rational cost(const tmix::Word& x) const { return -total(worths, x); }

  static int total(const std::vector<int>& amounts, const tmix::Word& x) {
    int sum = 0;
    for (std::size_t i = 0; i < x.size(); ++i) sum += x[i] == 1 ? amounts[i] : 0;
    return sum;
  }
};

int main() try {
  const tmix::Chain chain(Knapsack{}, tmix::Metropolis{});
  const auto exact = tmix::analyze(chain);
  fmt::print("{} packings, Z = {:g}\n", exact.size(),
             to_double(tmix::structure(exact).partition_function.value_or(tmix::Estimate{})));
  fmt::print("t_mix {}\n", exact.mixing_time());
  const auto stages =
      tmix::anneal(tmix::temper(chain), tmix::linear_schedule(0, 5, {.steps = 1e9}));
  fmt::print("annealing ends at a best packing: {:.3f}\n", to_double(stages.back().p_optimum));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
