// A chain on any hashable type needs only a start and a step. Its states are found by following the
// step, so those that the start cannot reach are never seen.

#include <tmix/tmix.hpp>

/// The Tower of Hanoi: the peg of each disc, the smallest first.
using Position = std::string;

int main() try {
  // Picks two pegs in order, and moves the top disc of the first onto the second if it may.
  const auto step = [](Position& pegs, auto& chance) {
    const int from = chance.uniform(3);
    const int to = (from + 1 + chance.uniform(2)) % 3;
    const std::size_t disc = pegs.find("abc"[from]);
    if (disc < pegs.find("abc"[to])) pegs[disc] = "abc"[to];
  };
  const tmix::Analysis exact = tmix::analyze_reachable(Position("aaa"), step);
  fmt::print("{} states, gap {:.5f}, t_mix {}\n", exact.size(), exact.gap(), exact.mixing_time());

  const auto solved = tmix::hitting(exact, {.targets = {exact.source().find("ccc")}});
  fmt::print("random tries solve it in {:.1f} steps on average\n", to_double(solved.mean_time[0]));
  fmt::print("The states seen are only those reachable from aaa.\n");
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
