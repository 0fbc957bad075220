#pragma once

#include "catalogue.hpp"

namespace tmix::cli {

/// Of the one chain that the job's flags describe, to the power of --power if that is given.
void draw_state_diagram(std::ostream& out, Job& job,
                        const std::optional<std::string>& marked = std::nullopt);

/// A state, by its name, on the model's graph. Precondition: `shape` is not `none`.
void draw_state_on_graph(std::ostream& out, const Graph& graph, StateShape shape,
                         const std::string& state);

}  // namespace tmix::cli
