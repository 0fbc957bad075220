#pragma once

#include <functional>

#include "job.hpp"
#include "tmix/graph/graph.hpp"

namespace tmix::cli {

/// A graph that is built when its turn comes.
struct GraphChoice {
  std::string name;
  std::function<Graph()> build;
};

/// The graphs that --graph names, in order. Files are read at once.
std::vector<GraphChoice> graph_choices(Job& job);

/// `path:N, cycle:N, …`, for the help.
std::string generator_list();

}  // namespace tmix::cli
