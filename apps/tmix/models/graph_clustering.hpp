#pragma once

#include "catalogue.hpp"
#include "tmix/io/number_reader.hpp"
#include "tmix/models/graph_clustering.hpp"

namespace tmix::cli {

/// The clustering model with the pairwise or the correlation cost, on a table or else on --graph.
Builder graph_clustering(Job& job, GraphClustering::Cost cost,
                         const std::optional<NumberRows>& dissimilarities);

}  // namespace tmix::cli
