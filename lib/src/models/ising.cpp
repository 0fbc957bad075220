#include "tmix/models/ising.hpp"

#include <numeric>

#include "tmix/base/error.hpp"

namespace tmix {
namespace {

int spin(int value) { return 2 * value - 1; }

int magnetisation(const Word& word) {
  return 2 * std::accumulate(word.begin(), word.end(), 0) - static_cast<int>(word.size());
}

/// Σ J s_u s_v, where coupling(edge) is J.
template <class S>
S alignment(const Graph& graph, const Word& word, const auto& coupling) {
  S sum = 0;
  for (int edge = 0; const auto& [u, v] : graph.edges()) {
    sum += spin(word[u] == word[v]) * coupling(edge++);
  }
  return sum;
}

int unit_alignment(const Graph& graph, const Word& word) {
  return alignment<int>(graph, word, [](int /*edge*/) { return 1; });
}

}  // namespace

Ising::Ising(Graph graph, const Parameters& parameters)
    : graph_(std::move(graph)),
      beta_(parameters.beta.exact()),
      field_(parameters.field.exact()),
      rounded_beta_(to_double(beta_)),
      rounded_field_(to_double(field_)),
      max_degree_(graph_.max_degree()) {
  graph_.require_no_loops("the Ising model");
  if (graph_.weighted()) {
    for (int edge = 0; edge < std::ssize(graph_.edges()); ++edge) {
      couplings_.push_back(to_double(graph_.weight(edge)));
    }
    return;
  }
  for (int around = -max_degree_; around <= max_degree_; ++around) {
    for (const int value : {0, 1}) {
      const Weight flip{.energy = -2 * spin(value) * beta_ * (around + field_)};
      ratios_.push_back(flip.to<double>());
    }
  }
}

Rational Ising::cost(const Word& word) const {
  const auto coupling = [this](int edge) -> const Rational& { return graph_.weight(edge); };
  const Rational edges = graph_.weighted() ? alignment<Rational>(graph_, word, coupling)
                                           : Rational(unit_alignment(graph_, word));
  return -edges - field_ * magnetisation(word);
}

Bonds Ising::bonds() const {
  if (sgn(field_) != 0) {
    throw InputError(
        "swendsen-wang and wolff flip whole clusters freely, so they need the field 0, not " +
        to_string(field_));
  }
  std::vector<Rational> gains(couplings_.empty() ? 1 : couplings_.size(), 2);
  for (int edge = 0; edge < std::ssize(couplings_); ++edge) gains[edge] *= graph_.weight(edge);
  return {graph_, values(), gains, beta_};
}

double Ising::rounded_cost(const Word& word) const {
  const auto coupling = [this](int edge) { return couplings_[edge]; };
  const double edges =
      couplings_.empty() ? unit_alignment(graph_, word) : alignment<double>(graph_, word, coupling);
  return -edges - rounded_field_ * magnetisation(word);
}

double Ising::weighted_ratio(const Word& word, int site, int value) const {
  const auto edges = graph_.incident_edges(site);
  double around = rounded_field_;
  for (int i = 0; const int u : graph_.neighbours(site)) {
    around += couplings_[edges[i++]] * spin(word[u]);
  }
  return boltzmann(-2 * spin(value) * rounded_beta_ * around);
}

Symmetries Ising::symmetries() const {
  return symmetries_of(automorphisms(graph_), all_permutations(field_ == 0 ? 2 : 0));
}

}  // namespace tmix
