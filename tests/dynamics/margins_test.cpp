#include "dynamics/formula.hpp"
#include "tmix/tmix.hpp"

using namespace tmix;
using namespace textbook;

namespace {

Margins::Parameters sums_of(const Word& x, int width) {
  Margins::Parameters sums{Word(x.size() / width), Word(width)};
  for (int site = 0; site < std::ssize(x); ++site) {
    sums.rows[site / width] += x[site];
    sums.columns[site % width] += x[site];
  }
  return sums;
}

/// Both chains from the list of all the states, by where two of them differ.
void check_both(const Margins::Parameters& sums) {
  const Margins model(sums);
  const int height = model.height(), width = model.width();
  const Law law = [&](const Word& x) {
    const auto [rows, columns] = sums_of(x, width);
    return rows == sums.rows && columns == sums.columns;
  };
  std::vector<Word> states = all_words(model.sites(), 2);
  std::erase_if(states, [&](const Word& x) { return law(x) == 0; });

  const Formula switches = [&](const Word& x) {
    const int blocks = height * (height - 1) * width * (width - 1) / 4;
    Row row;
    for (const Word& y : states) {
      const int apart =
          std::inner_product(x.begin(), x.end(), y.begin(), 0, std::plus(), std::not_equal_to());
      if (apart == 4) row[y] = Wide(1) / blocks;
    }
    const Wide idle = blocks - std::ssize(row);
    row[x] = idle / blocks;
    return row;
  };
  std::vector<Formula> trades;
  for (int i = 0; i < height; ++i) {
    for (int j = 0; j < i; ++j) {
      Word sites;
      for (int k = 0; k < width; ++k) sites.insert(sites.end(), {i * width + k, j * width + k});
      trades.push_back(heat_bath(law, 2, sites));
    }
  }
  check_formula(model, Switch{}, law, switches);
  check_formula(model, Curveball{}, law, one_of(trades));
}

}  // namespace

TEST_CASE("switch and curveball") {
  const WidePrecision precision(formula_bits);
  check_both({{2, 1, 1}, {1, 2, 1}});
  check_both({{1, 1}, {1, 1}});
  check_both({{2, 3}, {1, 1, 1, 1, 1}});
  check_both({{2, 1, 1, 2}, {2, 2, 2}});
  const Margins model({{2, 2, 1, 1}, {2, 1, 1, 2}});
  check_sampler(model, Switch{});
  check_sampler(model, Curveball{});
  CHECK(analyze(Chain(Margins({{2}, {1, 0, 1}}), Switch{})).mixing_time() == 0);
}

TEST_CASE("every small pair of margins is listed whole and with no dead end, or refused") {
  std::map<std::pair<Word, Word>, std::vector<Word>> matrices;
  for (const Word& x : all_words(12, 2)) {
    const auto [rows, columns] = sums_of(x, 4);
    matrices[{rows, columns}].push_back(x);
  }
  int wrong = 0;
  for (const Word& rows : all_words(3, 5)) {
    for (const Word& columns : all_words(4, 4)) {
      const std::vector<Word>& wanted = matrices[{rows, columns}];
      if (wanted.empty()) {
        CHECK_THROWS_AS(Margins({rows, columns}), InputError);
        continue;
      }
      const Margins model({rows, columns});
      WordRules rules(model);
      rules.admits = [&](const Word& word, int site) {
        const bool extends = std::ranges::any_of(wanted, [&](const Word& x) {
          return std::equal(x.begin(), x.begin() + site + 1, word.begin());
        });
        wrong += extends != model.admits(word, site);
        return extends;
      };
      wrong += StateSpace(rules, {}).size() != std::ssize(wanted);
      wrong += std::ranges::count(wanted, model.first_state()) != 1;
      wrong += model.least_state_count() > wanted.size();
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("margins: counts, symmetry and limits") {
  // The 6 × 6 matrices with two ones in each line.
  const Margins model({Word(6, 2), Word(6, 2)});
  const StateSpace space(WordRules(model), {});
  CHECK(space.size() == 67'950);
  int kept = 0;
  space.visit_images(model.symmetries(), [&](std::span<const Index> /*images*/) { ++kept; }, {});
  CHECK(kept == 4);
  CHECK_THROWS_AS(analyze(Chain(Margins({Word(500, 9), Word(500, 9)}), Switch{})), LimitError);
  // Curveball on two rows draws exactly, with one branch for each of the C(12, 6) states.
  CHECK(analyze(Chain(Margins({{6, 6}, Word(12, 1)}), Curveball{})).mixing_time() == 1);
}
