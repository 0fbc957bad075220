#include "tmix/models/clustering.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/value_count.hpp"

namespace tmix {

/// Coordinates, point by point.
struct Clustering::Points {
  /// Times `scale`, which makes them whole.
  std::vector<Integer> exact;
  Integer scale = 1;
  Integer sum_of_squares = 0;
  /// Measured from the centroid, so that a common offset costs no digits.
  std::vector<double> rounded;
};

void Clustering::initialise(const std::vector<std::vector<Rational>>& points,
                            const Parameters& parameters) {
  if (points.empty() || points.front().empty()) throw InputError("there are no points to cluster");
  sites_ = static_cast<int>(points.size());
  dimension_ = static_cast<int>(points.front().size());
  clusters_ = checked_value_count(parameters.clusters, "clusters");
  beta_ = parameters.beta.exact();
  rounded_beta_ = to_double(beta_);

  auto stored = std::make_shared<Points>();
  std::vector<Rational> centroid(dimension_);
  for (int site = 0; site < sites_; ++site) {
    if (std::ssize(points[site]) != dimension_) {
      throw InputError(fmt::format("point {} has {} coordinates, but the first has {}", site + 1,
                                   points[site].size(), dimension_));
    }
    for (int axis = 0; axis < dimension_; ++axis) {
      centroid[axis] += points[site][axis] / sites_;
      stored->scale = lcm(stored->scale, points[site][axis].get_den());
    }
  }
  for (const auto& point : points) {
    for (int axis = 0; axis < dimension_; ++axis) {
      const Integer& whole = stored->exact.emplace_back(Rational(point[axis] * stored->scale));
      stored->sum_of_squares += whole * whole;
      stored->rounded.push_back(to_double(Rational(point[axis] - centroid[axis])));
      if (std::abs(stored->rounded.back()) > 1e100) {
        throw InputError("the points are more than 1e100 apart; rescale them");
      }
    }
  }
  points_ = std::move(stored);
}

Rational Clustering::cost(const Word& word) const {
  // Σ |x − mean|² = Σ |x|² − Σ over clusters of |sum|² / size.
  std::vector<Integer> sums(static_cast<std::size_t>(clusters_) * dimension_);
  std::vector<int> sizes(clusters_);
  for (int site = 0; site < sites_; ++site) {
    ++sizes[word[site]];
    for (int axis = 0; axis < dimension_; ++axis) {
      sums[word[site] * dimension_ + axis] += points_->exact[site * dimension_ + axis];
    }
  }
  Rational total(points_->sum_of_squares);
  for (int cluster = 0; cluster < clusters_; ++cluster) {
    if (sizes[cluster] == 0) continue;
    Integer squares = 0;
    for (int axis = 0; axis < dimension_; ++axis) {
      squares += sums[cluster * dimension_ + axis] * sums[cluster * dimension_ + axis];
    }
    total -= fraction(squares, sizes[cluster]);
  }
  return total / (points_->scale * points_->scale);
}

Clustering::State Clustering::load(const Word& word) const {
  State state{word, std::vector<int>(clusters_),
              std::vector<double>(static_cast<std::size_t>(clusters_) * dimension_)};
  for (int site = 0; site < sites_; ++site) {
    ++state.sizes[word[site]];
    for (int axis = 0; axis < dimension_; ++axis) {
      state.sums[word[site] * dimension_ + axis] += points_->rounded[site * dimension_ + axis];
    }
  }
  return state;
}

void Clustering::assign(State& state, int site, int cluster) const {
  const int previous = std::exchange(state.word[site], cluster);
  if (previous == cluster) return;
  --state.sizes[previous];
  ++state.sizes[cluster];
  for (int axis = 0; axis < dimension_; ++axis) {
    const double coordinate = points_->rounded[site * dimension_ + axis];
    state.sums[previous * dimension_ + axis] -= coordinate;
    state.sums[cluster * dimension_ + axis] += coordinate;
  }
}

double Clustering::squared_distance_to_mean(const State& state, int site, int cluster) const {
  const double size = state.sizes[cluster];
  double total = 0;
  for (int axis = 0; axis < dimension_; ++axis) {
    const double offset =
        points_->rounded[site * dimension_ + axis] - state.sums[cluster * dimension_ + axis] / size;
    total += offset * offset;
  }
  return total;
}

double Clustering::membership_cost(const State& state, int site, int cluster) const {
  const int size = state.sizes[cluster];
  const bool member = state.word[site] == cluster;
  if (size == static_cast<int>(member)) return 0;
  return squared_distance_to_mean(state, site, cluster) * size / (member ? size - 1 : size + 1);
}

double Clustering::rounded_cost(const Word& word) const {
  const State state = load(word);
  double total = 0;
  for (int site = 0; site < sites_; ++site) {
    total += squared_distance_to_mean(state, site, word[site]);
  }
  return total;
}

double Clustering::ratio(const State& state, int site, int cluster) const {
  return boltzmann(rounded_beta_ * (membership_cost(state, site, cluster) -
                                    membership_cost(state, site, state.word[site])));
}

void Clustering::conditional(const State& state, int site, std::span<double> weights) const {
  for (int cluster = 0; cluster < clusters_; ++cluster) {
    weights[cluster] = rounded_beta_ * membership_cost(state, site, cluster);
  }
  const double least = std::ranges::min(weights);
  for (double& weight : weights) weight = boltzmann(weight - least);
}

Symmetries Clustering::symmetries() const { return symmetries_of({}, all_permutations(clusters_)); }

}  // namespace tmix
