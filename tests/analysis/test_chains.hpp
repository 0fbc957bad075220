#pragma once

#include "tmix/analysis/analysis.hpp"
#include "tmix/graph/generators.hpp"

// The chains that the analysis is tested on, compiled once. `glauber` false means Metropolis.

namespace chains {

using tmix::Analysis, tmix::Graph, tmix::Number;

Analysis hardcore(const Graph& graph, const Number& lambda, bool glauber,
                  const tmix::Context& context = {});
Analysis ising(const Graph& graph, const Number& beta, bool glauber, const Number& field = 0);
Analysis landscape(const std::vector<Number>& costs, const Number& beta);
Analysis walk(const Graph& graph);

/// Not reversible: each state moves to the next and to three at random. Nothing returns to the
/// first `transient` states.
tmix::Sparse<double> random_matrix(int size, int transient, int seed);

}  // namespace chains
