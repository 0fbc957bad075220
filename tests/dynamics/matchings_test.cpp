// Drag, Jerrum–Sinclair and Broder.

#include "dynamics/formula.hpp"
#include "tmix/tmix.hpp"

using namespace tmix;
using namespace textbook;

namespace {

/// Works on the graph itself, not its line graph.
Law matching_law(const Graph& graph, const Wide& lambda, int most_uncovered) {
  return [=](const Word& x) {
    Word covers(graph.vertices());
    Wide weight = 1;
    for (int edge = 0; const auto& [u, v] : graph.edges()) {
      if (x[edge++] == 0) continue;
      weight *= lambda;
      if (++covers[u] > 1 || ++covers[v] > 1) return Wide(0);
    }
    return std::ranges::count(covers, 0) <= most_uncovered ? weight : 0;
  };
}

Formula jerrum_sinclair(const Graph& graph, const Law& law) {
  return [=](const Word& x) {
    const int m = static_cast<int>(x.size());
    Word edge_at(graph.vertices(), -1);
    for (int e = 0; e < m; ++e) {
      if (x[e] == 1) edge_at[graph.edges()[e].u] = edge_at[graph.edges()[e].v] = e;
    }
    Row row;
    for (int e = 0; e < m; ++e) {
      const auto [one, other] =
          std::minmax(edge_at[graph.edges()[e].u], edge_at[graph.edges()[e].v]);
      Word y = with(x, e, 1 - x[e]);
      if (one < 0 && other >= 0) y[other] = 0;
      const Wide accepted = std::min<Wide>(1, law(y) / law(x));
      row[y] += accepted / m;
      row[x] += (1 - accepted) / m;
    }
    return row;
  };
}

Index count_states(const auto& model) { return StateSpace(WordRules(model), {}).size(); }

}  // namespace

TEST_CASE("drag") {
  const WidePrecision precision(formula_bits);
  const Graph graph = paw();
  for (const char* text : {"1", "5/2", "1e-400"}) {
    const Wide lambda = number(text);
    const Law law = [&](const Word& x) {
      return std::ranges::none_of(graph.edges(), [&](Edge e) { return x[e.u] + x[e.v] == 2; });
    };
    const Formula formula = [&](const Word& x) {
      Row row;
      for (int v = 0; v < 4; ++v) {
        std::vector<int> occupied;
        std::ranges::copy_if(graph.neighbours(v), std::back_inserter(occupied),
                             [&](int u) { return x[u] == 1; });
        const Wide odds = x[v] == 1             ? 1
                          : occupied.size() > 1 ? 0
                          : occupied.empty()    ? lambda
                                                : lambda / 4;
        const Wide rest = x[v] == 1 ? lambda : 1 + (lambda - odds);
        row[with(occupied.empty() ? x : with(x, occupied[0], 0), v, 1 - x[v])] +=
            odds / (1 + lambda) / 4;
        row[x] += rest / (1 + lambda) / 4;
      }
      return row;
    };
    check_formula(HardCore(graph, {.lambda = text}), Drag{}, law, formula);
  }
  check_sampler(HardCore(graph, {.lambda = 3}), Drag{});
}

TEST_CASE("matchings under Glauber and Jerrum-Sinclair") {
  const WidePrecision precision(formula_bits);
  const Graph graph(6, {{0, 1}, {1, 2}, {0, 2}, {2, 3}, {3, 4}, {4, 5}, {1, 4}});
  for (const char* lambda : {"1", "3", "1/5"}) {
    const Matching model(graph, {.lambda = lambda});
    const Law law = matching_law(graph, number(lambda), 6);
    std::vector<Formula> sites(7);
    for (int edge = 0; edge < 7; ++edge) sites[edge] = heat_bath(law, 2, {edge});
    check_formula(model, Glauber{}, law, one_of(sites));
    check_formula(model, JerrumSinclair{}, law, jerrum_sinclair(graph, law));
  }
  check_sampler(Matching(graph, {.lambda = 3}), JerrumSinclair{});
  // The telephone numbers count the matchings of complete graphs.
  CHECK(count_states(Matching(complete(9))) == 2620);
  CHECK_THROWS_AS(Matching(empty(3)), InputError);
}

TEST_CASE("Broder") {
  const WidePrecision precision(formula_bits);
  for (const Graph& graph :
       {grid(2, 3), bipartite(3, 3), cycle(5), star(4), Graph(5, {{3, 1}, {0, 4}, {1, 4}})}) {
    const Law law = matching_law(graph, 1, 2);
    check_formula(NearPerfectMatching(graph), Broder{}, law, jerrum_sinclair(graph, law));
  }
  check_sampler(NearPerfectMatching(grid(2, 3)), Broder{});
  // n! perfect, and n² (n − 1)! with a hole on each side.
  CHECK(count_states(NearPerfectMatching(bipartite(6, 6))) == 720 + 36 * 120);
  CHECK(count_states(NearPerfectMatching(cycle(100))) == 2 + 50 * 50);
  CHECK_THROWS_WITH_AS(NearPerfectMatching(star(5)), doctest::Contains("3 vertices"), InputError);
}
