#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include <unordered_map>

#include "io/entries.hpp"
#include "io/grid_frame.hpp"
#include "tmix/base/parallel.hpp"

namespace tmix {
namespace {

/// Where a header repeats the labels of the rows, any other column that has no number is not a
/// state.
std::optional<DelimitedText> without_remarks(const DelimitedText& text) {
  constexpr std::size_t most_typed_rows = 1000;
  if (text.size() > most_typed_rows) return std::nullopt;
  std::size_t top = 0;
  while (top + 1 < text.size() && filled(text.cells(top)) < 3) ++top;
  const Cells header = text.cells(top);
  if (header.size() <= text.size() - top) return std::nullopt;
  std::set<std::size_t> others;
  for (std::size_t k = 1; k < header.size(); ++k) others.insert(k);
  for (std::size_t i = top + 1; i < text.size(); ++i) {
    const Cells cells = text.cells(i);
    const auto own =
        cells.empty() ? header.end() : std::find(header.begin() + 1, header.end(), cells[0]);
    if (own == header.end() || own->empty()) return std::nullopt;
    others.erase(own - header.begin());
    std::erase_if(others,
                  [&](std::size_t k) { return k < cells.size() && text.is_number(cells[k]); });
  }
  if (others.empty() || header.size() - others.size() != text.size() - top ||
      top + 1 == text.size())
    return std::nullopt;
  DelimitedText narrowed = text;
  for (auto k = others.rbegin(); k != others.rend(); ++k) {
    if (!header[*k].empty())
      text.file().notice(fmt::format("the column '{}' is left out", header[*k]));
    narrowed.leave_out(*k);
  }
  return narrowed;
}

/// Leaves out a last row or column of totals, and gives the number of columns that remain.
std::size_t drop_totals(const DelimitedText& text, GridFrame& frame) {
  const auto is_total = [](Labels labels) {
    return labels.size() > 2 && is_total_label(labels.back());
  };
  if (is_total(frame.header)) {
    // A state may have such a name too, and then the whole row sums to 1.
    const Cells cells = text.cells(frame.first_row);
    double sum = 0;
    for (const auto cell : Labels(cells).subspan(frame.row_labels ? 1 : 0))
      sum += cell.empty() ? 0 : text.approximate(cell);
    if (std::abs(sum - 1) < 0.03) return frame.columns();
  }
  if (frame.row_labels && is_total(frame.first_column)) {
    text.file().notice(fmt::format("the row '{}' is left out", frame.first_column.back()));
    frame.first_column.pop_back();
    --frame.rows;
  }
  if (!is_total(frame.header)) return frame.columns();
  text.file().notice(fmt::format("the column '{}' is left out", frame.header.back()));
  frame.header.pop_back();
  return frame.columns() - 1;
}

/// The state of each column: by name if the header repeats the row labels, otherwise in order.
std::vector<Index> match_columns(const DelimitedText& text, Labels header, Labels rows,
                                 std::size_t columns) {
  std::vector<Index> states(columns);
  std::iota(states.begin(), states.end(), 0);
  std::unordered_map<std::string_view, Index> known;
  for (const auto label : rows) {
    if (label.empty()) text.file().fail(label, "a state has no name");
    if (!known.emplace(label, known.size()).second)
      text.file().fail(label, fmt::format("two states are named '{}'", label));
  }
  if (std::ranges::none_of(header, [&](auto label) { return known.contains(label); }))
    return states;
  for (std::size_t k = 0; k < header.size(); ++k) {
    const auto row = known.extract(header[k]);
    if (!row)
      text.file().fail(
          header[k],
          fmt::format("the column '{}' has no row of its own with that name", header[k]));
    states[k] = row.mapped();
  }
  return states;
}

void require_square(const DelimitedText& text, const GridFrame& frame, std::size_t columns) {
  if (frame.rows == columns) return;
  std::string hint;
  if (!frame.header.empty()) {
    hint = fmt::format(" (line {} is read as the header)", text.file().line_of(frame.header[0]));
  }
  const std::set labelled(frame.first_column.begin(), frame.first_column.end());
  for (const auto label : Labels(frame.header).last(std::min(columns, frame.header.size()))) {
    if (frame.row_labels && !labelled.contains(label))
      hint = fmt::format("; '{}' has no row", label);
  }
  if (frame.width == 3) hint += "; for from-to-probability rows, pass --layout triples";
  text.file().fail(fmt::format("the matrix has {} rows and {} columns, but must be square{}",
                               frame.rows, columns, hint));
}

void require_rectangle(const DelimitedText& text, const GridFrame& frame) {
  std::vector<std::size_t> widths(frame.rows);
  for (std::size_t i = 0; i < frame.rows; ++i) {
    widths[i] = std::min(frame.sizes[frame.first_row + i].cells, frame.width);
  }
  const std::size_t square = frame.rows + (frame.row_labels ? 1 : 0);
  const std::size_t usual = std::ranges::count(widths, square) > 0 ? square : widths[0];

  const auto odd = std::ranges::find_if(widths, [&](std::size_t width) { return width != usual; });
  if (odd == widths.end()) {
    if (usual == frame.width) return;
    text.file().fail(
        text.row(frame.first_row),
        fmt::format("the rows have {} cells, but the line above them has {}", usual, frame.width));
  }
  const std::size_t row = odd - widths.begin();
  text.file().fail(
      text.row(frame.first_row + row),
      fmt::format("row {} has {} cells where others have {}; give every row one for each state",
                  row + 1, *odd, usual));
}

/// The non-zero cells, given the state of each column.
std::vector<Link> read_cells(const DelimitedText& text, const GridFrame& frame,
                             const std::vector<Index>& states) {
  std::vector<std::size_t> starts(frame.rows + 1);
  for (std::size_t i = 0; i < frame.rows; ++i)
    starts[i + 1] = starts[i] + frame.sizes[frame.first_row + i].non_zero;
  std::vector<Link> links(starts.back());
  parallel_for(std::ssize(states), [&](std::int64_t row) {
    const Cells cells = text.cells(frame.first_row + row);
    std::size_t next = starts[row];
    for (std::size_t k = frame.row_labels ? 1 : 0; const Index state : states) {
      if (const auto cell = cells[k++]; is_non_zero(cell))
        links[next++] = {static_cast<Index>(row), state, cell};
    }
  });
  // Labels and totals were counted too.
  std::erase_if(links, [](const Link& link) { return link.value.empty(); });
  return links;
}

}  // namespace

Entries read_grid(const DelimitedText& whole) {
  const std::optional<DelimitedText> narrowed = without_remarks(whole);
  const DelimitedText& text = narrowed ? *narrowed : whole;
  GridFrame frame = find_frame(text);
  require_rectangle(text, frame);
  const std::size_t n = drop_totals(text, frame);
  require_square(text, frame, n);

  Labels header = frame.header;
  if (header.size() == n + 1 && frame.row_labels) header = header.last(n);
  if (header.size() != n && !header.empty()) {
    text.file().notice(fmt::format("line {} has {} names for {} states, so it is read as a title",
                                   text.file().line_of(header[0]), header.size(), n));
    header = {};
  }
  // R and pandas number the rows of a table whose columns have names.
  const bool rows_named =
      frame.row_labels && (header.empty() || !increasing_integers(frame.first_column) ||
                           same_distinct_labels(header, frame.first_column));
  const Labels labels = rows_named ? Labels(frame.first_column) : header;
  Entries entries{{.reader = text, .names = numbered_names(n), .directed = true}, true};
  std::ranges::transform(labels, entries.names.begin(), name_in);
  const std::vector<Index> states = match_columns(text, header, labels, n);

  entries.links = read_cells(text, frame, states);
  return entries;
}

}  // namespace tmix
