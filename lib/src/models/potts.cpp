#include "tmix/models/potts.hpp"

#include <algorithm>

#include "models/value_count.hpp"

namespace tmix {

Potts::Potts(Graph graph, const Parameters& parameters)
    : graph_(std::move(graph)),
      colors_(checked_value_count(parameters.colors, "colors")),
      beta_(parameters.beta.exact()),
      rounded_beta_(to_double(beta_)),
      max_degree_(graph_.max_degree()) {
  graph_.require_no_loops("the Potts model");
  for (int gain = -max_degree_; gain <= max_degree_; ++gain) {
    ratios_.push_back(Weight{.energy = -gain * beta_}.to<double>());
  }
}

int Potts::monochromatic(const Word& word) const {
  int count = 0;
  for (const auto& [u, v] : graph_.edges()) count += word[u] == word[v];
  return count;
}

void Potts::conditional(const Word& word, int site, std::span<double> weights) const {
  std::ranges::fill(weights, 0);
  for (const int u : graph_.neighbours(site)) ++weights[word[u]];
  // Relative to the likeliest colour, so that nothing overflows.
  const double best = rounded_beta_ > 0 ? std::ranges::max(weights) : std::ranges::min(weights);
  for (double& weight : weights) weight = ratios_[static_cast<int>(weight - best) + max_degree_];
}

Symmetries Potts::symmetries() const {
  return symmetries_of(automorphisms(graph_, {.weights = false}), all_permutations(colors_));
}

}  // namespace tmix
