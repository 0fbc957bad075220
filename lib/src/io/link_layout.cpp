#include "io/link_layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/links.hpp"

namespace tmix {
namespace {

using Layout = LinkLayout::Columns;

constexpr auto npos = std::string_view::npos;
/// Titles and the header are looked for in this many rows.
constexpr std::size_t preamble_rows = 8;

std::size_t find_heading(const Cells& cells, std::initializer_list<std::string_view> words) {
  const auto found = std::ranges::find_if(cells, [&](auto cell) { return is_one_of(cell, words); });
  return found == cells.end() ? npos : found - cells.begin();
}

std::optional<Layout> layout_by_header(const Cells& cells) {
  const std::size_t from = find_heading(
      cells, {"from", "source", "src", "node1", "vertex1", "nodea", "fromnode", "fromnodeid",
              "sourceid", "fromstate", "statefrom", "origin", "id1", "var1", "level0"});
  const std::size_t to = find_heading(
      cells, {"to", "target", "dst", "dest", "destination", "node2", "vertex2", "nodeb", "tonode",
              "tonodeid", "targetid", "tostate", "stateto", "id2", "var2", "level1"});
  if (from == npos || to == npos) return std::nullopt;
  const auto heading = std::ranges::find_if(cells, is_value_heading);
  const std::size_t value = heading == cells.end() ? npos : heading - cells.begin();
  return Layout{.from = from, .to = to, .value = value, .named = true};
}

/// A title or header is a leading row that is not shaped like the last ones.
Layout find_layout(const DelimitedText& text) {
  const std::size_t preamble = std::min(preamble_rows, text.size());
  Cells last;
  for (std::size_t i = text.size(); i-- > 0 && filled(last) < 2;) text.split(i, last);
  last.resize(std::max<std::size_t>(last.size(), 3));

  for (std::size_t i = 0; i < preamble; ++i) {
    const Cells cells = text.cells(i);
    auto layout = layout_by_header(cells);
    if (!layout || cells.size() > last.size() + 1) continue;
    layout->first_row = i + 1;
    const std::size_t next = std::max(layout->from, layout->to) + 1;
    if (layout->value == npos && next < std::min(cells.size(), last.size()) &&
        text.is_number(last[next])) {
      layout->value = next;
      text.file().notice(fmt::format("the column '{}' is read as the weights", cells[next]));
    }
    return *layout;
  }

  bool numbered = true;
  for (std::size_t i = text.size() / 2; i < std::min(text.size(), text.size() / 2 + 100); ++i) {
    const Cells cells = text.cells(i);
    if (filled(cells) >= 2 && cells.size() >= 2 && i > 0) {
      numbered = numbered && integer_in(cells[0]) && integer_in(cells[1]);
    }
  }
  numbered = numbered && integer_in(last[0]) && integer_in(last[1]);
  Layout layout;
  for (; layout.first_row + 1 < preamble; ++layout.first_row) {
    Cells cells = text.cells(layout.first_row);
    const bool title = filled(cells) == 1 ? !integer_in(cells[0])
                                          : filled(cells) > std::max<std::size_t>(3, filled(last));
    cells.resize(std::max<std::size_t>(cells.size(), 3));
    const bool words_over_numbers = numbered && !integer_in(cells[0]) && !integer_in(cells[1]);
    const bool word_as_value = !cells[2].empty() && !cells[2].starts_with('{') &&
                               !text.is_number(cells[2]) && !integer_in(cells[0]);
    if (!title && !words_over_numbers && !word_as_value) break;
    text.file().notice(fmt::format("line {} is read as a heading",
                                   text.file().line_of(text.row(layout.first_row))));
  }
  return layout;
}

/// The weight among NetworkX's attributes, `{'weight': 2, 'color': 'red'}`.
std::string_view weight_attribute(std::string_view attributes) {
  const std::size_t key = std::min(attributes.find("'weight':"), attributes.find("\"weight\":"));
  if (key == npos) return attributes.substr(0, 0);
  std::string_view value = attributes.substr(key + 9);
  value = value.substr(0, value.find_first_of(",})"));
  return value.substr(value.find_last_of(" (") + 1);  // NumPy 2 writes np.float64(2.0).
}

}  // namespace

bool is_link_header(const Cells& cells) { return layout_by_header(cells).has_value(); }

bool is_value_heading(std::string_view cell) {
  return is_one_of(
      cell, {"weight", "weights", "w", "j", "probability", "prob", "p", "value", "count", "freq"});
}

LinkLayout::LinkLayout(const DelimitedText& text) : text_(text), columns_(find_layout(text)) {}

std::array<std::string_view, 3> LinkLayout::row(std::size_t i, Cells& cells) const {
  text_.split(columns_.first_row + i, cells);
  const std::string_view row = text_.row(columns_.first_row + i);
  if (!columns_.named) std::erase_if(cells, [](auto cell) { return cell.empty(); });
  if (!columns_.named && cells.size() > 3) {
    text_.file().fail(row, fmt::format("there are {} cells, but a row is two names and perhaps a "
                                       "weight; to pass over other columns, add a header with "
                                       "'source', 'target' and 'weight'",
                                       cells.size()));
  }
  const auto cell = [&](std::size_t k) { return k < cells.size() ? cells[k] : row.substr(0, 0); };
  const std::string_view from = cell(columns_.from), to = cell(columns_.to),
                         value = cell(columns_.value);
  if (from.empty()) text_.file().fail(row, "the first name is missing");
  if (to.empty() && !value.empty()) text_.file().fail(row, "the second name is missing");
  return {from, to, value.starts_with('{') ? weight_attribute(value) : value};
}

}  // namespace tmix
