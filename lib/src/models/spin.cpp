#include "tmix/models/spin.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "models/value_count.hpp"

namespace tmix {
namespace {

void check_interaction(const std::vector<std::vector<Number>>& a) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i].size() != a.size()) {
      throw InputError(fmt::format("the interaction has {} rows, but row {} has {} entries",
                                   a.size(), i, a[i].size()));
    }
    for (std::size_t j = 0; j <= i; ++j) {
      const Rational &entry = a[i][j].exact(), &mirrored = a[j][i].exact();
      if (entry != mirrored) {
        throw InputError(fmt::format(
            "the interaction must be symmetric, as edges have no direction, but A({0},{1}) is {2} "
            "and A({1},{0}) is {3}",
            j, i, to_string(mirrored), to_string(entry)));
      }
      if (sgn(entry) < 0) {
        throw InputError(
            fmt::format("the interaction A({},{}) is negative: {}", j, i, to_string(entry)));
      }
    }
  }
}

}  // namespace

Spin::Spin(Graph graph, const Parameters& parameters)
    : graph_(std::move(graph)),
      values_(checked_value_count(static_cast<int>(parameters.interaction.size()),
                                  "the number of rows of the interaction")) {
  const auto& [interaction, activity] = parameters;
  graph_.require_no_loops("a spin system");
  check_interaction(interaction);
  if (!activity.empty() && std::ssize(activity) != values_) {
    throw InputError(fmt::format("there are {} activities, but the interaction has {} values",
                                 activity.size(), values_));
  }
  for (const auto& row : interaction) {
    for (const Number& entry : row) exact_.push_back(entry.exact());
  }
  for (int value = 0; value < values_; ++value) {
    exact_.push_back(activity.empty() ? Rational(1) : activity[value].exact());
    if (sgn(exact_.back()) < 0) {
      throw InputError(
          fmt::format("the activity of value {} is negative: {}", value, to_string(exact_.back())));
    }
  }
  double steepest = 0;
  for (const Rational& entry : exact_) {
    logarithms_.push_back(sgn(entry) > 0 ? to_double(log(Wide(entry))) : 0);
    rounded_.push_back(to_double(entry));
    steepest = std::max(steepest, std::abs(logarithms_.back()));
  }
  if (steepest * (graph_.max_degree() + 1) > std::log(1e130)) rounded_.clear();
}

template <class S>
S Spin::local_weight(const std::vector<S>& table, const Word& word, int site, int value,
                     int ignored) const {
  S product = table[values_ * values_ + value];
  for (const int u : graph_.neighbours(site)) {
    if (u != ignored) product *= table[value * values_ + word[u]];
  }
  return product;
}

bool Spin::admits(const Word& word, int site) const {
  const auto allowed = [&](int row) { return sgn(exact_[row * values_ + word[site]]) > 0; };
  return allowed(values_) && std::ranges::all_of(graph_.neighbours(site), [&](int u) {
           return word[u] == unassigned || allowed(word[u]);
         });
}

Weight Spin::weight(const Word& word) const {
  Weight product;
  // Counted first, since a large graph repeats few factors.
  std::map<int, long> powers;
  for (const auto& [u, v] : graph_.edges()) ++powers[word[u] * values_ + word[v]];
  for (const int value : word) ++powers[values_ * values_ + value];
  for (const auto& [entry, power] : powers) product.factor *= pow(exact_[entry], power);
  return product;
}

double Spin::log_weight(const Word& word) const {
  double sum = 0;
  for (const auto& [u, v] : graph_.edges()) sum += logarithms_[word[u] * values_ + word[v]];
  for (const int value : word) sum += logarithms_[values_ * values_ + value];
  return sum;
}

double Spin::ratio(const Word& word, int site, int value) const {
  const auto ratio_in = [&]<class S>(const std::vector<S>& table) -> S {
    return local_weight(table, word, site, value) / local_weight(table, word, site, word[site]);
  };
  return rounded_.empty() ? Weight{.factor = ratio_in(exact_)}.to<double>() : ratio_in(rounded_);
}

void Spin::conditional(const Word& word, int site, std::span<double> weights) const {
  if (!rounded_.empty()) {
    for (int value = 0; value < values_; ++value) {
      weights[value] = local_weight(rounded_, word, site, value);
    }
    return;
  }
  std::vector<Weight> exact(values_);
  for (int value = 0; value < values_; ++value) {
    exact[value].factor = local_weight(exact_, word, site, value);
  }
  round_in_proportion(exact, weights);
}

void Spin::pair_conditional(const Word& word, int u, int v, std::span<double> weights) const {
  const auto weight_in = [&]<class S>(const std::vector<S>& table, int both) -> S {
    return table[both] * local_weight(table, word, u, both / values_, v) *
           local_weight(table, word, v, both % values_, u);
  };
  if (!rounded_.empty()) {
    for (int both = 0; both < values_ * values_; ++both) weights[both] = weight_in(rounded_, both);
    return;
  }
  std::vector<Weight> exact(weights.size());
  for (int both = 0; both < values_ * values_; ++both) exact[both].factor = weight_in(exact_, both);
  round_in_proportion(exact, weights);
}

Symmetries Spin::symmetries() const {
  // A is the weights of a complete graph on the values, with loops.
  std::vector<Edge> pairs;
  std::vector<Rational> interactions;
  for (int a = 0; a < values_; ++a) {
    for (int b = a; b < values_; ++b) {
      pairs.push_back({a, b});
      interactions.push_back(exact_[a * values_ + b]);
    }
  }
  const Graph values(values_, std::move(pairs), std::move(interactions));
  return symmetries_of(automorphisms(graph_, {.weights = false}),
                       automorphisms(values, {.labels = {exact_.end() - values_, exact_.end()}}));
}

}  // namespace tmix
