// Times the library's analyses on every model, at the sizes of grid_cases.py. Prints JSON.
// Usage: bench_library SIZE SECONDS, where SIZE is 0, 1 or 2 and SECONDS limits each model.

#include "tmix/tmix.hpp"

namespace {

using namespace tmix;
using Clock = std::chrono::steady_clock;

class Timer {
 public:
  explicit Timer(int patience) : patience_(patience) {}

  /// Each call is timed on the same Analysis, so gains from those before it. One that is refused or
  /// out of time is left out.
  void run(const char* model, const std::function<Analysis(const Context&)>& build) {
    fmt::print(R"({}{{"model":"{}")", std::exchange(separator_, ",\n"), model);
    std::optional<Analysis> chain;
    time("analyze", [&] { chain.emplace(build({.deadline = Clock::now() + patience_})); });
    if (chain) {
      fmt::print(R"(,"states":{})", chain->size());
      time("stationary", [&] { stationary(*chain); });
      time("distance_curve", [&] { distance_curve(*chain, {.steps = {10, 20}, .start = 0}); });
      time("gaps", [&] { gaps(*chain); });
      time("mixing_time", [&] {
        if (mixing_time(*chain).interrupted) throw Interrupted("out of time");
      });
      time("hitting", [&] { hitting(*chain, {.targets = {0}}); });
    }
    fmt::print("}}");
  }

  template <class M, class D = Glauber>
  void run_chain(const char* name, const M& model, const D& dynamics = {}, const Number& hold = 0) {
    run(name,
        [&](const Context& context) { return analyze(Chain(model, dynamics, hold), context); });
  }

 private:
  static void time(const char* call, const std::function<void()>& task) {
    const auto began = Clock::now();
    try {
      task();
    } catch (const Error&) {
      return;
    }
    fmt::print(R"(,"{}":{:.3g})", call,
               std::chrono::duration<double>(Clock::now() - began).count());
  }

  std::chrono::seconds patience_;
  const char* separator_ = "[";
};

Sparse<double> random_matrix(int states, Random& random) {
  std::vector<Eigen::Triplet<double, Index>> entries;
  for (int x = 0; x < states; ++x) {
    entries.emplace_back(x, (x + 1) % states, 0.5);
    for (int jump = 0; jump < 2; ++jump) entries.emplace_back(x, random.below(states), 0.25);
  }
  Sparse<double> matrix(states, states);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

void time_models(int size, Timer& timer) {
  const auto pick = [&](int a, int b, int c) { return std::array{a, b, c}.at(size); };
  const auto cubic = [&](int a, int b, int c) { return regular(pick(a, b, c), 3, 1); };
  const int states = pick(100, 10'000, 1'000'000);
  Random random(size);
  std::vector<std::vector<Number>> points(pick(7, 13, 20));
  for (int i = 0; auto& point : points) {
    point = {fraction(random.below(300) + 400 * (i++ % 2), 100), fraction(random.below(300), 100)};
  }
  std::vector<Number> costs(states, 0);
  for (Number& cost : costs) cost = static_cast<int>(random.below(5));
  const std::array<std::vector<int>, 3> sums{
      {{2, 2, 2, 2}, {2, 2, 2, 2, 1, 1}, {3, 3, 2, 2, 2, 1, 1}}};

  timer.run_chain("hardcore", HardCore(cubic(10, 22, 32), {.lambda = 1.5}));
  timer.run_chain("coloring", Coloring(cubic(4, 10, 14), {.colors = pick(5, 4, 4)}));
  timer.run_chain("clustering", Clustering(points, {.clusters = 2, .beta = 0.1}));
  timer.run_chain("ising", Ising(cubic(6, 14, 20), {.beta = 0.4}));
  timer.run_chain("potts", Potts(cubic(4, 8, 12), {.colors = 3, .beta = 0.8}));
  timer.run_chain("spin",
                  Spin(cubic(4, 10, 16), {.interaction = {{1, 1, 1}, {1, 1, 0}, {1, 0, 1}}}));
  timer.run_chain("landscape", Landscape(costs, {.beta = 0.5}),
                  NeighbourMetropolis(regular(states, 4, 1)));
  timer.run_chain("shuffle", Shuffle({.cards = pick(5, 7, 9)}), AdjacentTransposition{});
  const Sparse<double> matrix = random_matrix(states, random);
  timer.run("matrix", [&](const Context& context) { return analyze(matrix, context); });
  const Graph graph = regular(states, 3, 1);
  timer.run_chain("walk", Walk(graph), RandomWalk(graph), 0.5);
  timer.run_chain("matching", Matching(cubic(8, 16, 24)));
  timer.run_chain("margins", Margins({sums.at(size), sums.at(size)}), Switch{});
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw InputError("usage: bench_library SIZE SECONDS");
  Timer timer(std::stoi(argv[2]));
  time_models(std::stoi(argv[1]), timer);
  fmt::print("]\n");
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
