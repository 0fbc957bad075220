#pragma once

#include "models/textbook.hpp"
#include "tmix/graph/graph.hpp"
#include "tmix/simulation/chain_checks.hpp"

/// Checks a dynamics against a formula for its rows.
namespace textbook {

using Row = std::map<Word, Wide>;
using Formula = std::function<Row(const Word&)>;

/// Enough for check_source().
inline constexpr long formula_bits = 1200;

inline Wide number(const char* text) { return Wide(tmix::parse_rational(text)); }

/// A triangle with a tail.
inline tmix::Graph paw(std::vector<tmix::Rational> weights = {}) {
  return {4, {{0, 1}, {1, 2}, {0, 2}, {2, 3}}, std::move(weights)};
}

inline Word with(Word word, int site, int value) {
  word[site] = value;
  return word;
}

/// The chain that redraws those sites together from the law, given the others.
inline Formula heat_bath(const Law& law, int values, const std::vector<int>& sites) {
  return [=](const Word& x) {
    Row row;
    Wide total = 0;
    for (const Word& choice : all_words(static_cast<int>(sites.size()), values)) {
      Word y = x;
      for (std::size_t i = 0; i < sites.size(); ++i) y[sites[i]] = choice[i];
      if (law(y) > 0) total += row[y] = law(y);
    }
    for (auto& [y, chance] : row) chance /= total;
    return row;
  };
}

inline Formula in_turn(const std::vector<Formula>& parts) {
  return [=](const Word& x) {
    Row row = {{x, 1}};
    for (const Formula& part : parts) {
      Row next;
      for (const auto& [y, first] : row) {
        for (const auto& [z, second] : part(y)) next[z] += first * second;
      }
      row = next;
    }
    return row;
  };
}

inline Formula one_of(const std::vector<Formula>& parts) {
  return [=](const Word& x) {
    Row row;
    for (const Formula& part : parts) {
      for (const auto& [y, chance] : part(x)) row[y] += chance / parts.size();
    }
    return row;
  };
}

inline Matrix matrix_of(const auto& model, const Law& law, const Formula& formula,
                        const Wide& hold) {
  Matrix matrix;
  for (const Word& x : all_words(model.sites(), model.values())) {
    if (law(x) == 0) continue;
    if (hold > 0) matrix[{name(x), name(x)}] = hold;
    for (const auto& [y, chance] : formula(x)) {
      if (chance > 0) matrix[{name(x), name(y)}] += (1 - hold) * chance;
    }
  }
  return matrix;
}

/// P in every scalar, with and without holding. The states are the words that `law` weighs.
void check_formula(const auto& model, const auto& dynamics, const Law& law, const Formula& formula,
                   bool rational = true) {
  for (const char* hold : {"0", "1/3"}) {
    INFO("hold ", std::string(hold));
    check_source(source_of(model, dynamics, hold), matrix_of(model, law, formula, number(hold)),
                 rational);
  }
}

/// The sampler agrees with P, and P with the model.
void check_sampler(const auto& model, const auto& dynamics) {
  const tmix::WidePrecision standard(tmix::WidePrecision::standard);
  CHECK(tmix::check(tmix::Chain(model, dynamics)));
}

}  // namespace textbook
