#pragma once

#include <memory>

#include "tmix/chain/symmetry.hpp"

namespace tmix {

/// Labellings of points by clusters, empty ones allowed, with π ∝ exp(−β cost). The k-means cost is
/// the sum of squared distances to each cluster's mean. A local ratio takes O(dimension).
class Clustering {
 public:
  struct Parameters {
    int clusters;
    Number beta;
  };
  struct State {
    Word word;
    std::vector<int> sizes;
    /// Per cluster, the sum of its points.
    std::vector<double> sums;
  };

  /// One row of coordinates per point. Throws InputError if there are none, their lengths differ,
  /// or there is no cluster.
  template <class Rows = std::vector<std::vector<Number>>>
  Clustering(const Rows& points, const Parameters& parameters) {
    std::vector<std::vector<Rational>> exact;
    for (const auto& point : points) {
      auto& row = exact.emplace_back();
      for (const auto& coordinate : point) row.push_back(Number(coordinate).exact());
    }
    initialise(exact, parameters);
  }

  int sites() const { return sites_; }
  int values() const { return clusters_; }
  Symmetries symmetries() const;

  Weight weight(const Word& word) const { return {.energy = beta_ * cost(word)}; }
  Rational cost(const Word& word) const;

  State load(const Word& word) const;
  void assign(State& state, int site, int cluster) const;
  double log_weight(const Word& word) const { return -rounded_beta_ * rounded_cost(word); }
  double rounded_cost(const Word& word) const;
  double ratio(const State& state, int site, int cluster) const;
  void conditional(const State& state, int site, std::span<double> weights) const;

 private:
  struct Points;

  void initialise(const std::vector<std::vector<Rational>>& points, const Parameters& parameters);
  /// What the point adds to the cost by being in the cluster, given all the other points.
  double membership_cost(const State& state, int site, int cluster) const;
  double squared_distance_to_mean(const State& state, int site, int cluster) const;

  int sites_ = 0;
  int dimension_ = 0;
  int clusters_ = 0;
  Rational beta_;
  double rounded_beta_ = 0;
  std::shared_ptr<const Points> points_;
};

}  // namespace tmix
