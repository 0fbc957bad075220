// Swendsen–Wang, Wolff and Kempe, against sums over every set of bonds.

#include "dynamics/formula.hpp"
#include "tmix/tmix.hpp"

using namespace tmix;
using namespace textbook;
using doctest::Approx;

namespace {

/// The least vertex of each one's component in the edges that `kept` marks with 1.
Word components(const Graph& graph, const Word& kept) {
  Word label(graph.vertices());
  std::iota(label.begin(), label.end(), 0);
  for (int round = 0; round < graph.vertices(); ++round) {
    for (int edge = 0; const auto& [u, v] : graph.edges()) {
      if (kept[edge++] == 1) label[u] = label[v] = std::min(label[u], label[v]);
    }
  }
  return label;
}

/// `strengths` has each edge's K.
Formula cluster_formula(const Graph& graph, int values, const std::vector<Wide>& strengths,
                        bool wolff) {
  return [=](const Word& x) {
    const int n = graph.vertices();
    Row row;
    for (const Word& kept : all_words(static_cast<int>(strengths.size()), 2)) {
      Wide chance = 1;
      for (int edge = 0; const auto& [u, v] : graph.edges()) {
        const Wide k = x[u] == x[v] ? strengths[edge] : 0;
        chance *= kept[edge++] == 1 ? -expm1(-k) : exp(-k);
      }
      if (chance == 0) continue;
      const Word label = components(graph, kept);
      Word y = x;
      const std::vector<Word> draws = all_words(wolff ? 1 : n, values);
      for (const Word& draw : draws) {
        for (int v = 0; v < n && !wolff; ++v) y[v] = draw[label[v]];
        if (!wolff) row[y] += chance / draws.size();
        for (int root = 0; root < n && wolff; ++root) {
          for (int v = 0; v < n; ++v) y[v] = label[v] == label[root] ? draw[0] : x[v];
          if (y != x) row[y] += chance / n / (values - 1);
        }
      }
    }
    return row;
  };
}

void check_both(const auto& model, const std::vector<Wide>& strengths) {
  const Law all = [](const Word&) { return 1; };
  const bool rational = std::ranges::max(strengths) == 0;
  check_formula(model, SwendsenWang{}, all,
                cluster_formula(model.graph(), model.values(), strengths, false), rational);
  check_formula(model, Wolff{}, all,
                cluster_formula(model.graph(), model.values(), strengths, true), rational);
}

/// Hides the bonds, so that the step itself is explored.
template <class D>
struct Explored {
  D dynamics;

  void prepare(const auto& model) { dynamics.prepare(model); }
  void step(auto& x, auto& chance) const { dynamics.step(x, chance); }
};

template <class D>
void check_step_and_annealing() {
  const auto model = [](const Number& beta) { return Potts(paw(), {.colors = 3, .beta = beta}); };
  const auto matrix = [&](const Number& beta) {
    return Dense<double>(analyze(Chain(model(beta), D{}, "1/4")).matrix());
  };
  CHECK((matrix(0.7) - analyze(Chain(model(0.7), Explored<D>{}, "1/4")).matrix()).norm() < 1e-14);
  check_sampler(model(0.7), D{});

  const TemperedChain tempered = temper(Chain(model(0), D{}, "1/4"));
  const Dense<double> whole = matrix(0).lazyProduct(matrix(2)).eval().lazyProduct(matrix(2));
  const StageResult end = anneal(tempered, {{0, 1}, {2, 2}}, {.start = 5}).back();
  CHECK(to_double(end.p_optimum) ==
        Approx(whole(5, 0) + whole(5, 40) + whole(5, 80)).epsilon(1e-13));
  CHECK_THROWS_AS(anneal(tempered, {{-1, 1}}), InputError);
}

}  // namespace

TEST_CASE("cluster moves on Potts") {
  const WidePrecision precision(formula_bits);
  for (const char* beta : {"0", "0.9", "1e-200", "400"}) {
    INFO(std::string(beta));
    check_both(Potts(paw(), {.colors = 3, .beta = beta}), std::vector(4, number(beta)));
  }
  check_both(Potts(complete(4), {.colors = 2, .beta = 0.5}), std::vector<Wide>(6, 0.5));
  check_both(Potts(Graph(5, {{3, 0}, {3, 1}, {4, 1}, {4, 0}}), {.colors = 2, .beta = 2}),
             std::vector<Wide>(4, 2));
  CHECK(analyze(Chain(Potts(grid(9, 9), {.colors = 1, .beta = 1}), Wolff{})).mixing_time() == 0);
}

TEST_CASE("cluster moves on Ising, with couplings") {
  const WidePrecision precision(formula_bits);
  check_both(Ising(paw(), {.beta = 0.25}), std::vector<Wide>(4, 0.5));
  check_both(Ising(paw({1, 0, 3, 1}), {.beta = 0.25}), {0.5, 0, 1.5, 0.5});
  check_both(Ising(paw({-1, -2, -3, -1}), {.beta = -1}), {2, 4, 6, 2});
  CHECK_THROWS_WITH_AS(Chain(Ising(paw(), {.beta = 1, .field = 1}), Wolff{}),
                       doctest::Contains("field"), InputError);
  CHECK_THROWS_WITH_AS(Chain(Ising(paw({1, -1, 1, 1}), {.beta = 1}), SwendsenWang{}),
                       doctest::Contains("negative"), InputError);
}

TEST_CASE("the cluster steps are those matrices, at every temperature of a schedule") {
  check_step_and_annealing<SwendsenWang>();
  check_step_and_annealing<Wolff>();
}

TEST_CASE("cluster moves: closed forms and limits") {
  // On a tree each edge agrees or not independently, and stays a bond with chance p(1 − 1/q).
  const double p = 1 - std::exp(-0.9);
  CHECK(analyze(Chain(Potts(star(5), {.colors = 3, .beta = 0.9}), SwendsenWang{})).gap() ==
        Approx(1 - p * 2 / 3).epsilon(1e-10));
  // The mean Wolff cluster is the susceptibility, and on a path the correlation is
  // tanh(β)^distance.
  const Chain wolff(Ising(path(3), {.beta = 0.5}), Wolff{});
  const double t = std::tanh(0.5);
  CHECK(*site_updates(wolff, analyze(wolff)) == Approx((3 + 4 * t + 2 * t * t) / 3).epsilon(1e-12));

  CHECK_THROWS_AS(analyze(Chain(Ising(grid(4, 4), {.beta = 1}), SwendsenWang{})), LimitError);
  CHECK_THROWS_AS(analyze(Chain(Ising(complete(20), {.beta = 1}), Wolff{})), LimitError);
}

TEST_CASE("Kempe") {
  const WidePrecision precision(formula_bits);
  for (const Graph& graph : {paw(), cycle(5)}) {
    const int n = graph.vertices(), colors = n == 4 ? 4 : 3;
    const Law law = [&](const Word& x) {
      return std::ranges::none_of(graph.edges(), [&](Edge e) { return x[e.u] == x[e.v]; });
    };
    const Formula formula = [&](const Word& x) {
      Row row;
      for (int choice = 0; choice < n * colors; ++choice) {
        const int root = choice / colors, a = x[root], b = choice % colors;
        Word kept, y = x;
        for (const auto& [u, v] : graph.edges())
          kept.push_back(std::minmax(x[u], x[v]) == std::minmax(a, b));
        const Word label = components(graph, kept);
        for (int v = 0; v < n; ++v) y[v] = label[v] != label[root] ? x[v] : x[v] == a ? b : a;
        row[y] += Wide(1) / (n * colors);
      }
      return row;
    };
    check_formula(Coloring(graph, {.colors = colors}), Kempe{}, law, formula);
  }
  check_sampler(Coloring(cycle(5), {.colors = 3}), Kempe{});
}
