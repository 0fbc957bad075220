#include "io/graph_layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/entries.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

/// These would pass for an edge list, and give the wrong graph.
void refuse_other_formats(const DelimitedText& text) {
  const TextFile& file = text.file();
  const std::string_view opening = text.row(0).substr(0, 9);
  const bool gml = file.extension() == ".gml" || text.row(text.size() - 1).starts_with(']');
  const bool pajek = opening.starts_with('*') && is_one_of(opening, {"vertices", "network"});
  const bool json = opening.starts_with('{') || file.extension() == ".json";
  if (gml || pajek || json) {
    file.fail(fmt::format("{} is not read; save the graph as GraphML or as an edge list",
                          json  ? "JSON"
                          : gml ? "GML"
                                : "Pajek's format"));
  }
  if (is_one_of(file.extension(), {"adjlist", "adj"}) && text.cells(0).size() != text.size())
    file.fail("adjacency lists are not read; save the graph as an edge list");
}

/// Three rows of three numbers are also three weighted edges.
bool is_small_adjacency(const DelimitedText& text) {
  if (text.size() < 3 || text.size() > 6) return false;
  std::array<std::array<double, 3>, 3> entry{};
  for (std::size_t i = text.size(), row = 3; i-- > 0;) {
    const Cells cells = text.cells(i);
    const bool numeric =
        std::ranges::all_of(cells, [&](auto cell) { return cell.empty() || text.is_number(cell); });
    // The columns may be headed by their numbers.
    const bool numbering =
        text.size() == 4 && (cells == Cells{"0", "1", "2"} || cells == Cells{"1", "2", "3"});
    if (row == 0 && numeric && !numbering) return false;
    if (row == 0) continue;
    if (cells.size() != 3 || !numeric) return false;
    std::ranges::transform(cells, entry[--row].begin(),
                           [&](auto cell) { return cell.empty() ? 0 : text.approximate(cell); });
  }
  bool binary = true, symmetric = true, loopless = true;
  for (int i = 0; i < 3; ++i) {
    loopless = loopless && entry[i][i] == 0;
    for (int j = 0; j < 3; ++j) {
      binary = binary && (entry[i][j] == 0 || entry[i][j] == 1);
      symmetric = symmetric && entry[i][j] == entry[j][i];
    }
  }
  if (binary || (symmetric && loopless)) return true;
  if (symmetric || loopless) {
    text.file().notice(
        "the rows are read as three weighted edges; for an adjacency matrix, pass --graph-format "
        "adjacency");
  }
  return false;
}

bool is_adjacency(const DelimitedText& text) {
  const Cells first = text.cells(0);
  if (text.file().from_array()) return first.size() == text.size();
  std::size_t width = 0;
  int wide_rows = 0;
  for (std::size_t i = 0; i < std::min<std::size_t>(text.size(), 8); ++i) {
    if (is_link_header(text.cells(i))) return false;
  }
  // An edge has at most three cells. The last rows have no titles, but may have a footnote.
  for (std::size_t i = text.size() - std::min<std::size_t>(text.size(), 3); i < text.size(); ++i) {
    Cells cells = text.cells(i);
    wide_rows += cells.size() > 3 ? 1 : 0;
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    const auto is_entry = [&](auto cell) {
      return cell.empty() || text.is_number(cell) || is_missing(cell);
    };
    if (cells.size() > 3 && std::all_of(cells.begin() + 1, cells.end(), is_entry))
      width = std::max(width, text.cells(i).size());
  }
  if (width > 0 && wide_rows > 1) return width > 5 || text.size() <= width + 4;
  const bool labelled = first.size() == text.size() && first.size() > 2 && first[0].empty() &&
                        filled(first) + 1 == first.size() && text.cells(1).size() == first.size() &&
                        text.cells(1)[0] == first[1];
  return labelled || is_small_adjacency(text);
}

/// Some lists open with the numbers of vertices and edges, which nothing tells from an edge.
void mention_possible_counts(const DelimitedText& text, const Links& list) {
  const Cells first = text.cells(0);
  if (first.size() != 2 || text.size() < 4 || integer_in(first[1]) != std::ssize(list.links) - 1)
    return;
  const auto vertices = integer_in(first[0]);
  if (vertices < std::ssize(list.names) - 2 || vertices > std::ssize(list.names)) return;
  text.file().notice(fmt::format(
      "'{} {}' on the first line is read as an edge; delete it if it counts the vertices and edges",
      first[0], first[1]));
}

Links non_zero(Entries entries) {
  std::erase_if(entries.links, [&](const Link& link) {
    return !link.value.empty() && entries.reader.approximate(link.value) == 0;
  });
  return entries;
}

}  // namespace

Links read_delimited_graph(const TextFile& file, GraphFormat format) {
  const DelimitedText text(file);
  if (format == GraphFormat::detect) refuse_other_formats(text);
  if (format != GraphFormat::edges) {
    if (auto entries = read_coordinates(text, EmptyRows::allowed))
      return non_zero(*std::move(entries));
  }
  if (format == GraphFormat::adjacency) return non_zero(read_grid(text));
  if (format == GraphFormat::detect && is_adjacency(text)) {
    try {
      return non_zero(read_grid(text));
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("{} (it is read as an adjacency matrix, since an edge list with more than "
                      "three columns needs a header such as source,target,weight)",
                      error.what()));
    }
  }
  Links list = read_links(text);
  mention_possible_counts(text, list);
  const auto is_blank = [](const Link& link) { return link.value.empty(); };
  const auto blank = std::ranges::find_if(list.links, is_blank);
  if (blank != list.links.end() && !std::ranges::all_of(list.links, is_blank))
    file.notice(fmt::format("line {} has no weight, so it has 1", file.line_of(blank->value)));
  return list;
}

}  // namespace tmix
