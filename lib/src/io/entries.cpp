#include "io/entries.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "io/graph_formats.hpp"

namespace tmix {
namespace {

/// With three columns and few rows of numbers, the layouts differ only in what sums to 1.
bool sums_as_triples(const DelimitedText& text, const std::vector<Cells>& rows) {
  std::map<std::string_view, double> leaving;
  bool sums_as_grid = true;
  for (const Cells& cells : rows) {
    if (!integer_in(cells[0]) || !integer_in(cells[1]) || !text.is_number(cells[2])) return false;
    const double value = text.approximate(cells[2]);
    leaving[cells[0]] += value;
    sums_as_grid &=
        std::abs(text.approximate(cells[0]) + text.approximate(cells[1]) + value - 1) < 0.02;
  }
  const auto is_left = [&](const Cells& cells) { return leaving.contains(cells[1]); };
  return !sums_as_grid && std::ranges::all_of(rows, is_left) &&
         std::ranges::all_of(leaving, [](auto& sum) { return std::abs(sum.second - 1) < 0.02; });
}

bool has_triples(const DelimitedText& text) {
  if (text.file().from_array()) return text.size() != 3 && text.cells(0).size() == 3;
  std::vector<Cells> numeric;
  for (std::size_t i = 0; i < text.size() && numeric.size() <= 4; ++i) {
    Cells cells = text.cells(i);
    if (is_link_header(cells) &&
        (cells.size() <= 4 || std::ranges::any_of(cells, is_value_heading))) {
      // Unless these words also label the rows, as the states of a grid.
      const Cells last = text.cells(text.size() - 1);
      return last.empty() || std::ranges::count(cells, last[0]) == 0;
    }
    while (cells.size() > 3 && cells.back().empty()) cells.pop_back();
    if (cells.size() < 3 || !text.is_number(cells.back())) continue;
    if (cells.size() > 3 && text.is_number(cells[2])) return false;
    if (cells.size() == 3) numeric.push_back(cells);
  }
  if (numeric.empty()) return false;
  const auto is_name = [&](std::string_view cell) {
    return !cell.empty() && !text.is_number(cell);
  };
  if (is_name(numeric.back()[0]) && is_name(numeric.back()[1])) return true;
  if (numeric.size() > 4) return is_name(numeric.back()[1]) || integer_in(numeric.back()[1]);
  return sums_as_triples(text, numeric);
}

Entries read_triples(const DelimitedText& text) {
  Entries entries{read_links(text)};
  for (const Link& link : entries.links) {
    if (link.value.empty()) text.file().fail(link.value, "the probability is missing");
  }
  return entries;
}

}  // namespace

Entries read_entries(const TextFile& file, MatrixLayout layout) {
  return naming_limits(file, [&] {
    if (auto links = read_dot(file, DotValue::probability)) {
      if (links->names.empty()) file.fail("the digraph has no nodes");
      return Entries{*std::move(links)};
    }
    if (file.text().starts_with("<?xml"))
      file.fail("a matrix is not read from XML; for a graph, use walk --graph");
    if (file.text().starts_with("[["))
      file.fail("remove the brackets, and put each row on one line, as numpy.savetxt does");
    const DelimitedText text(file);
    if (auto entries = read_coordinates(text, EmptyRows::few)) return *std::move(entries);
    const bool triples =
        layout == MatrixLayout::triples || (layout == MatrixLayout::detect && has_triples(text));
    return triples ? read_triples(text) : read_grid(text);
  });
}

std::vector<std::string> numbered_names(std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t i = 0; i < count; ++i) names[i] = std::to_string(i);
  return names;
}

}  // namespace tmix
