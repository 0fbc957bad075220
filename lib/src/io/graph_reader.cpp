#include "tmix/io/graph_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/huge_pages.hpp"
#include "io/graph6.hpp"
#include "io/graph_formats.hpp"
#include "io/graph_layout.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

Graph read_only_graph6(const TextFile& file) {
  std::string_view only;
  for (std::string_view rest = file.text(); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::string_view code = graph6_code(line);
    if (code.empty()) continue;
    if (!only.empty()) file.fail(code, "there is a second graph; a GraphStream reads several");
    only = code;
  }
  try {
    return parse_graph6(only);
  } catch (const InputError& error) {
    file.fail(only, error.what());
  }
}

Links read_any(const TextFile& file, GraphFormat format) {
  if (format == GraphFormat::detect) {
    if (auto links = read_graphml(file)) return *std::move(links);
    if (auto links = read_dot(file, DotValue::weight)) return *std::move(links);
    if (auto links = read_dimacs(file)) return *std::move(links);
  }
  return read_delimited_graph(file, format);
}

/// None if all are 1.
std::vector<Rational> read_weights(const Links& list) {
  const auto is_one = [](const Link& link) { return link.value.empty() || link.value == "1"; };
  std::vector<Rational> weights(std::ranges::all_of(list.links, is_one) ? 0 : list.links.size());
  for_rows(weights.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      list.reader.read(is_one(list.links[i]) ? "1" : list.links[i].value, weights[i]);
    }
  });
  return weights;
}

void mention_directions(const Graph& graph, const Links& list) {
  std::vector<unsigned char> ways(graph.edges().size());
  for (const auto& [from, to, value] : list.links) {
    const auto around = graph.neighbours(from);
    const int edge =
        graph.incident_edges(from)[std::ranges::lower_bound(around, to) - around.begin()];
    ways[edge] |= (from <= to ? 1 : 0) | (from >= to ? 2 : 0);
  }
  const auto one_way = std::ssize(ways) - std::ranges::count(ways, 3);
  if (one_way == 0) return;
  list.reader.file().notice(
      fmt::format("{} edges are given in one direction only, and are read as undirected", one_way));
}

Graph to_graph(Links list, bool unweighted) {
  std::vector<Edge> edges = huge_vector<Edge>(list.links.size());
  std::ranges::transform(list.links, edges.begin(), [](const Link& link) {
    return Edge{link.from, link.to};
  });
  std::vector<Rational> weights = unweighted ? std::vector<Rational>() : read_weights(list);
  const auto vertices = static_cast<int>(list.names.size());
  try {
    Graph graph(vertices, std::move(edges), std::move(weights), std::move(list.names));
    if (list.directed) mention_directions(graph, list);
    return graph;
  } catch (const InputError& error) {
    list.reader.file().fail(fmt::format(
        "{}{}", error.what(), vertices == 0 ? "" : "; make them agree, or pass --unweighted"));
  }
}

}  // namespace

Graph read_graph(const TextFile& file, const GraphOptions& options) {
  return naming_limits(file, [&] {
    const bool graph6 =
        options.format == GraphFormat::graph6 ||
        (options.format == GraphFormat::detect && looks_like_graph6(file.name(), file.text()));
    return graph6 ? read_only_graph6(file)
                  : to_graph(read_any(file, options.format), options.unweighted);
  });
}

}  // namespace tmix
