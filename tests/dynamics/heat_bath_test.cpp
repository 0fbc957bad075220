// Scans, blocks, and their mixtures and products.

#include "dynamics/formula.hpp"
#include "tmix/tmix.hpp"

using namespace tmix;
using namespace textbook;

namespace {

Law pairwise(const Graph& graph, const std::function<Wide(int, int)>& edge,
             const Wide& activity = 1) {
  return [=](const Word& x) {
    Wide weight = 1;
    for (const auto& [u, v] : graph.edges()) weight *= edge(x[u], x[v]);
    for (const int value : x) weight *= value == 1 ? activity : 1;
    return weight;
  };
}

Law hardcore_law(const char* lambda) {
  return pairwise(
      paw(), [](int a, int b) { return a + b < 2; }, number(lambda));
}

Formula scan_formula(const Law& law, int values, const std::vector<int>& order) {
  std::vector<Formula> parts;
  parts.reserve(order.size());
  for (const int site : order) parts.push_back(heat_bath(law, values, {site}));
  return in_turn(parts);
}

Formula block_formula(const Law& law, int values) {
  std::vector<Formula> parts;
  const Graph graph = paw();
  for (const auto& [u, v] : graph.edges()) parts.push_back(heat_bath(law, values, {u, v}));
  return one_of(parts);
}

void check_both(const auto& model, const Law& law, bool rational) {
  check_formula(model, Scan{}, law, scan_formula(law, model.values(), {0, 1, 2, 3}), rational);
  check_formula(model, EdgeBlock{}, law, block_formula(law, model.values()), rational);
}

}  // namespace

TEST_CASE("scan and block on independent sets") {
  const WidePrecision precision(formula_bits);
  for (const char* lambda : {"1", "3/2", "1e-400", "1e200"}) {
    INFO(std::string(lambda));
    check_both(HardCore(paw(), {.lambda = lambda}), hardcore_law(lambda), true);
  }
  check_sampler(HardCore(paw(), {.lambda = 2}), Scan{});
  check_sampler(HardCore(paw(), {.lambda = 2}), EdgeBlock{});
}

TEST_CASE("scan and block on colourings, where a block can exchange two frozen colours") {
  const WidePrecision precision(formula_bits);
  for (const int colors : {3, 4}) {
    check_both(Coloring(paw(), {.colors = colors}), pairwise(paw(), std::not_equal_to()), true);
  }
}

TEST_CASE("scan and block on Potts, hot and cold") {
  const WidePrecision precision(formula_bits);
  for (const char* beta : {"0", "0.8", "-2", "400"}) {
    INFO(std::string(beta));
    const Wide agree = exp(number(beta));
    check_both(Potts(paw(), {.colors = 3, .beta = beta}),
               pairwise(paw(), [&](int a, int b) { return a == b ? agree : 1; }), agree == 1);
  }
  check_sampler(Potts(paw(), {.colors = 3, .beta = 0.8}), EdgeBlock{});
}

TEST_CASE("scan and block on a spin system with a hard constraint") {
  const WidePrecision precision(formula_bits);
  for (const char* entry : {"2", "1e-90"}) {
    const Spin model(
        paw(), {.interaction = {{0, 1, entry}, {1, 0, 1}, {entry, 1, 3}}, .activity = {1, 5, 1}});
    const auto edge = [&](int a, int b) -> Wide {
      if (a == b) return a == 2 ? 3 : 0;
      return a + b == 2 ? number(entry) : 1;
    };
    check_both(model, pairwise(paw(), edge, 5), true);
  }
}

TEST_CASE("a scan in any order, and a product of scans") {
  const WidePrecision precision(formula_bits);
  const HardCore model(paw(), {.lambda = 2});
  const Law law = hardcore_law("2");
  check_formula(model, Scan({2, 0, 3, 2}), law, scan_formula(law, 2, {2, 0, 3, 2}));
  check_formula(model, Product(Scan{}, Scan({2, 1, 0})), law,
                scan_formula(law, 2, {0, 1, 2, 3, 2, 1, 0}));
  CHECK_THROWS_WITH_AS(Chain(model, Scan({4})), doctest::Contains("site 4"), InputError);
  CHECK_THROWS_AS(Chain(HardCore(empty(3)), EdgeBlock{}), InputError);
}

TEST_CASE("mixtures and products") {
  const WidePrecision precision(formula_bits);
  const HardCore model(paw(), {.lambda = 2});
  const Law law = hardcore_law("2");
  const Formula scan = scan_formula(law, 2, {0, 1, 2, 3}), block = block_formula(law, 2);
  const Mixture mixture({2, 1}, Scan{}, EdgeBlock{});
  const Product product(EdgeBlock{}, Scan{});
  check_formula(model, mixture, law, one_of({scan, scan, block}));
  check_formula(model, Mixture({0, 1}, Scan{}, EdgeBlock{}), law, block);
  check_formula(model, product, law, in_turn({block, scan}));
  check_sampler(model, mixture);
  check_sampler(model, product);
  CHECK(*Chain(model, mixture, "1/2").site_updates() == doctest::Approx(5.0 / 3));
  CHECK(*Chain(model, product).site_updates() == 6);
  static_assert(!decltype(mixture)::symmetric && Product<Glauber, EdgeBlock>::symmetric);
  CHECK_THROWS_AS(Mixture({1, -1}, Scan{}, EdgeBlock{}), InputError);
  CHECK_THROWS_AS(Mixture({0, 0}, Scan{}, EdgeBlock{}), InputError);
}

TEST_CASE("the time reversal of a scan is the scan backwards") {
  const WidePrecision precision(formula_bits);
  const HardCore model(paw(), {.lambda = 2});
  const Law law = hardcore_law("2");
  const Matrix backwards = matrix_of(model, law, scan_formula(law, 2, {3, 2, 1, 0}), 0);
  const Analysis forwards = analyze(Chain(model, Scan{}));
  check_source(time_reversal(forwards).source(), backwards, true);
  CHECK(!agrees(forwards.source(), forwards.matrix(), backwards, 1e-3));

  Eigen::MatrixXd leaking(2, 2);
  leaking << 0.5, 0.5, 0, 1;
  CHECK_THROWS_WITH_AS(time_reversal(analyze(leaking)), doctest::Contains("transient"), InputError);
}
