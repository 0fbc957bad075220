#include "tmix/io/graph_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/links.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

/// Several other formats would pass for an edge list, and give the wrong graph.
void require_edge_list(const DelimitedText& text) {
  const TextFile& file = text.file();
  const Cells first = text.cells(0);
  const std::string_view opening = first.empty() ? "" : first[0];
  const bool braced = text.row(text.size() - 1).starts_with('}') || opening.starts_with('<');
  const bool dimacs = (opening == "p" || opening == "c") &&
                      text.row(text.size() - 1).starts_with("e ") &&
                      text.cells(text.size() - 1).size() > 2;
  if (braced || dimacs || file.text().starts_with("%%MatrixMarket") ||
      is_one_of(file.extension(),
                {"g6", "s6", "col", "dimacs", "dot", "gv", "graphml", "gml", "tra"})) {
    file.fail("graphs are read from edge lists only, with two vertices on each line");
  }
  bool binary_square = text.size() >= 3;
  for (std::size_t i = 0; i < text.size() && binary_square; ++i) {
    const Cells cells = text.cells(i);
    binary_square = cells.size() == text.size() && std::ranges::all_of(cells, [](auto cell) {
                      return integer_in(cell) == 0 || integer_in(cell) == 1;
                    });
  }
  if (binary_square) file.fail("this is an adjacency matrix; list the edges, one on each line");
}

/// Some lists open with the numbers of vertices and edges, which nothing tells from an edge.
void mention_possible_counts(const DelimitedText& text, const Links& list) {
  const Cells first = text.cells(0);
  if (first.size() != 2 || text.size() < 4 || integer_in(first[1]) != std::ssize(list.links) - 1)
    return;
  const auto vertices = integer_in(first[0]);
  if (vertices != std::ssize(list.names) && vertices != std::ssize(list.names) - 1 &&
      vertices != std::ssize(list.names) - 2) {
    return;
  }
  text.file().notice(fmt::format(
      "'{} {}' on the first line is read as an edge; delete it if it counts the vertices and edges",
      first[0], first[1]));
}

}  // namespace

Graph read_graph(const TextFile& file) {
  const DelimitedText text(file);
  require_edge_list(text);
  Links list = read_links(text);
  mention_possible_counts(text, list);

  const bool weighted =
      std::ranges::any_of(list.links, [](auto& link) { return !link.value.empty(); });
  std::vector<Edge> edges;
  std::vector<Rational> weights;
  for (const auto& [from, to, value] : list.links) {
    edges.push_back({from, to});
    if (weighted) weights.push_back(value.empty() ? Rational(1) : text.exact(value));
  }
  const auto vertices = static_cast<int>(list.names.size());
  try {
    return {vertices, std::move(edges), std::move(weights), std::move(list.names)};
  } catch (const InputError& error) {
    file.fail(error.what());
  }
}

}  // namespace tmix
