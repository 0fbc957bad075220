#include "pictures/state_pictures.hpp"

#include <fmt/core.h>

#include "pictures/figures.hpp"
#include "sweep.hpp"
#include "tmix/analysis/analysis.hpp"
#include "tmix/io/diagram.hpp"

namespace tmix::cli {

void draw_state_diagram(std::ostream& out, Job& job, const std::optional<std::string>& marked) {
  Sweep sweep(job);
  if (sweep.size() > 1) {
    throw InputError(
        fmt::format("a state diagram shows one chain, but the flags describe {}", sweep.size()));
  }
  const Analysis analysis = sweep.chain(sweep.at(0))->analyze(job.context());
  require_diagram_size(analysis.size());
  const std::string typed = job.arguments().text("power", "1");
  const Integer power = Arguments::about("power", [&] { return whole(parse_rational(typed), 0); });
  const std::string steps = power == 1 ? "" : ", " + typed + " steps";
  write_state_diagram(out, transitions(analysis, {power, job.exact()}),
                      {with_symbols(sweep.title()) + steps, marked});
}

void draw_state_on_graph(std::ostream& out, const Graph& graph, StateShape shape,
                         const std::string& state) {
  GraphValues values{.key = shape == StateShape::vertex_values};
  if (shape == StateShape::one_vertex) {
    for (int v = 0; v < graph.vertices(); ++v) values.vertices.push_back(graph.name(v) == state);
  } else {
    std::vector<int>& word = shape == StateShape::edge_values ? values.edges : values.vertices;
    for (const Rational& value : parse_list(state)) word.push_back(to_int(value));
  }
  write_graph_picture(out, graph, values);
}

}  // namespace tmix::cli
