#include "tmix/models/hardcore.hpp"

#include <numeric>

#include "tmix/base/error.hpp"

namespace tmix {

HardCore::HardCore(Graph graph, const Parameters& parameters)
    : graph_(std::move(graph)), lambda_(parameters.lambda.exact()), beta_(parameters.beta.exact()) {
  if (sgn(lambda_) <= 0) throw InputError("lambda must be positive, not " + to_string(lambda_));
  graph_.require_no_loops("the hard-core model");
  const Weight insertion{.factor = lambda_, .energy = -beta_};
  log_lambda_ = to_double(insertion.log());
  ratio_to_ = {(Weight{} / insertion).to<double>(), insertion.to<double>()};
}

int HardCore::size(const Word& word) { return std::accumulate(word.begin(), word.end(), 0); }

Symmetries HardCore::symmetries() const {
  return symmetries_of(automorphisms(graph_, {.weights = false}));
}

}  // namespace tmix
