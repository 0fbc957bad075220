#include "tmix/models/graph_clustering.hpp"

#include <algorithm>
#include <utility>

#include "models/value_count.hpp"

namespace tmix {

GraphClustering::GraphClustering(Graph graph, const Parameters& parameters)
    : graph_(std::move(graph)),
      clusters_(checked_value_count(parameters.clusters, "clusters")),
      cost_(parameters.cost),
      beta_(parameters.beta.exact()),
      rounded_beta_(to_double(beta_)) {
  graph_.require_no_loops("clustering");
  constexpr double whole_limit = 0x1p53;
  Integer scale = 1;
  Rational total = 0;
  for (int edge = 0; const auto& [u, v] : graph_.edges()) {
    const Rational& weight = graph_.weight(edge++);
    if (cost_ == Cost::pairwise && sgn(weight) < 0) {
      throw InputError(fmt::format("the dissimilarity of {} and {} is negative: {}", graph_.name(u),
                                   graph_.name(v), to_string(weight)));
    }
    if (scale < whole_limit) scale = lcm(scale, weight.get_den());
    total += abs(weight);
  }
  if (total > 1e100) throw InputError("the weights add up to more than 1e100; rescale them");
  if (scale >= whole_limit || total * scale >= whole_limit) scale = 1;
  scale_ = scale.get_d();
  for (int edge = 0; edge < std::ssize(graph_.edges()); ++edge) {
    scaled_.push_back(to_double(Rational(graph_.weight(edge) * scale)));
  }
}

template <class S>
S GraphClustering::total_cost(const Word& word, const auto& weight_of) const {
  std::vector<int> sizes(clusters_);
  for (const int cluster : word) ++sizes[cluster];
  S total = 0;
  for (int edge = 0; const auto& [u, v] : graph_.edges()) {
    const S& weight = weight_of(edge++);
    const bool together = word[u] == word[v];
    if (cost_ == Cost::pairwise) {
      if (together) total += weight / sizes[word[u]];
    } else if (together && weight < 0) {
      total -= weight;
    } else if (!together && weight > 0) {
      total += weight;
    }
  }
  return total;
}

Rational GraphClustering::cost(const Word& word) const {
  return total_cost<Rational>(
      word, [this](int edge) -> auto& { return graph_.weight(edge); });
}

double GraphClustering::rounded_cost(const Word& word) const {
  return total_cost<double>(word, [this](int edge) { return scaled_[edge]; }) / scale_;
}

GraphClustering::State GraphClustering::load(const Word& word) const {
  State state{word, std::vector<int>(clusters_), std::vector<double>(clusters_)};
  for (const int cluster : word) ++state.sizes[cluster];
  for (int edge = 0; const auto& [u, v] : graph_.edges()) {
    if (word[u] == word[v]) state.inside[word[u]] += scaled_[edge];
    ++edge;
  }
  return state;
}

double GraphClustering::attachment(const Word& word, int site, int cluster) const {
  const auto edges = graph_.incident_edges(site);
  double sum = 0;
  for (int i = 0; const int u : graph_.neighbours(site)) {
    sum += word[u] == cluster ? scaled_[edges[i]] : 0;
    ++i;
  }
  return sum;
}

void GraphClustering::assign(State& state, int site, int cluster) const {
  const int previous = std::exchange(state.word[site], cluster);
  if (previous == cluster || cost_ == Cost::correlation) return;
  --state.sizes[previous];
  ++state.sizes[cluster];
  state.inside[previous] -= attachment(state.word, site, previous);
  state.inside[cluster] += attachment(state.word, site, cluster);
}

double GraphClustering::membership_cost(const State& state, int site, int cluster,
                                        double attached) const {
  // The correlation cost is a constant minus the weight inside the clusters.
  if (cost_ == Cost::correlation) return -attached / scale_;
  const bool member = state.word[site] == cluster;
  const double others = state.sizes[cluster] - static_cast<int>(member);
  if (others == 0) return 0;
  // (S + L)/(m + 1) − S/m, for m others with the weight S among them and L to the site.
  const double among = state.inside[cluster] - (member ? attached : 0);
  return (others * attached - among) / (others * (others + 1) * scale_);
}

double GraphClustering::ratio(const State& state, int site, int cluster) const {
  const auto cost_in = [&](int c) {
    return membership_cost(state, site, c, attachment(state.word, site, c));
  };
  return boltzmann(rounded_beta_ * (cost_in(cluster) - cost_in(state.word[site])));
}

void GraphClustering::conditional(const State& state, int site, std::span<double> weights) const {
  std::ranges::fill(weights, 0);
  const auto edges = graph_.incident_edges(site);
  for (int i = 0; const int u : graph_.neighbours(site))
    weights[state.word[u]] += scaled_[edges[i++]];
  for (int cluster = 0; cluster < clusters_; ++cluster) {
    weights[cluster] = rounded_beta_ * membership_cost(state, site, cluster, weights[cluster]);
  }
  const double least = std::ranges::min(weights);
  for (double& weight : weights) weight = boltzmann(weight - least);
}

Graph dissimilarity_graph(const std::vector<std::vector<Rational>>& table) {
  const auto n = static_cast<int>(table.size());
  std::vector<Edge> edges;
  std::vector<Rational> weights;
  for (int v = 0; v < n; ++v) {
    if (std::ssize(table[v]) != n) throw InputError("the table of dissimilarities is not square");
    if (sgn(table[v][v]) != 0) {
      throw InputError(fmt::format("point {} has the dissimilarity {} from itself, not 0", v,
                                   to_string(table[v][v])));
    }
    for (int u = 0; u < v; ++u) {
      if (table[u][v] != table[v][u]) {
        throw InputError(fmt::format(
            "the dissimilarities must be symmetric, but those of points {} and {} are {} and {}", u,
            v, to_string(table[u][v]), to_string(table[v][u])));
      }
      edges.push_back({u, v});
      weights.push_back(table[u][v]);
    }
  }
  return {n, std::move(edges), std::move(weights)};
}

Symmetries GraphClustering::symmetries() const {
  return symmetries_of(automorphisms(graph_), all_permutations(clusters_));
}

}  // namespace tmix
