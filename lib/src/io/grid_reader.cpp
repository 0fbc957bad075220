#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <span>
#include <unordered_map>

#include "io/entries.hpp"
#include "tmix/base/parallel.hpp"

namespace tmix {
namespace {

using Labels = std::span<const std::string_view>;

struct RowSize {
  std::size_t cells = 0;
  /// Up to the last that is not empty.
  std::size_t used = 0;
  std::size_t non_zero = 0;
};

/// Where the numbers of a grid are, and what labels them.
struct Frame {
  std::size_t first_row = 0;
  std::size_t rows = 0;
  /// The cells of a row, with its label.
  std::size_t width = 0;
  Cells header;
  Cells first_column;
  bool row_labels = false;
  /// By row of the file, for those of the grid.
  std::vector<RowSize> sizes;

  std::size_t columns() const { return width - (row_labels ? 1 : 0); }
};

bool is_non_zero(std::string_view cell) { return !cell.empty() && cell != "0" && cell != "0.0"; }

bool increasing_integers(Labels cells) {
  return std::ranges::all_of(cells, [](auto cell) { return integer_in(cell).has_value(); }) &&
         std::ranges::adjacent_find(cells, std::greater_equal(), integer_in) == cells.end();
}

bool same_distinct_labels(Labels a, Labels b) {
  const std::set<std::string_view> distinct(a.begin(), a.end());
  return distinct.size() == a.size() && distinct == std::set(b.begin(), b.end());
}

/// Finds the rows of numbers, between any titles and footnotes, and the row of words above them.
Frame find_body(const DelimitedText& text) {
  const auto is_word = [&](std::string_view cell) {
    return !cell.empty() && !text.is_number(cell);
  };
  const auto is_numeric = [&](const Cells& cells) {
    return !cells.empty() && std::none_of(cells.begin() + 1, cells.end(), is_word) &&
           std::ranges::any_of(cells, [&](auto cell) { return text.is_number(cell); });
  };
  std::size_t end = text.size();
  while (end > 0 &&
         std::ranges::none_of(text.cells(end - 1), [&](auto cell) { return text.is_number(cell); }))
    --end;
  if (end == 0) text.file().fail("the file has no numbers");

  Frame frame;
  const std::size_t last_width = text.cells(end - 1).size();
  for (; frame.first_row + 1 < end; ++frame.first_row) {
    const Cells cells = text.cells(frame.first_row);
    // "Table 1" is a title, not a short row.
    if (is_numeric(cells) && (!is_word(cells[0]) || cells.size() >= last_width)) break;
    // A row with a slip in it is data, and is refused later for that slip.
    const auto is_decimal = [&](auto cell) { return text.is_number(cell) && !integer_in(cell); };
    if (cells.size() == last_width && filled(cells) > 1 && std::ranges::any_of(cells, is_decimal) &&
        std::ranges::count_if(cells, is_word) <= 2)
      break;
    frame.header = filled(cells) > 1 || last_width <= 2 ? cells : Cells();
  }
  frame.rows = end - frame.first_row;
  frame.first_column.resize(frame.rows);
  frame.sizes.resize(end);
  parallel_for(std::ssize(frame.first_column), [&](std::int64_t i) {
    Cells cells = text.cells(frame.first_row + i);
    RowSize& size = frame.sizes[frame.first_row + i];
    size.cells = cells.size();
    size.non_zero = std::ranges::count_if(cells, is_non_zero);
    frame.first_column[i] = cells.empty() ? "" : cells[0];
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    size.used = cells.size();
  });
  while (!frame.header.empty() && frame.header.back().empty()) frame.header.pop_back();
  frame.row_labels =
      2 * std::ranges::count_if(frame.first_column, is_word) > std::ssize(frame.first_column);
  // Empty cells on the right are zeros as far as the grid needs them to be square.
  frame.width = std::max(std::ranges::max(frame.sizes, {}, &RowSize::used).used,
                         std::min(last_width, frame.rows + (frame.row_labels ? 1 : 0)));
  return frame;
}

/// Labels that are numbers show themselves by a row or a column too many, or by an empty corner.
void find_numeric_labels(const DelimitedText& text, Frame& frame) {
  Cells top = text.cells(frame.first_row);
  while (!top.empty() && top.back().empty()) top.pop_back();
  const Labels side = frame.first_column;
  bool top_is_header = false;
  if (frame.row_labels) {
    top_is_header = frame.rows == frame.width && frame.rows > 1;
  } else if (frame.width == frame.rows + 1) {
    frame.row_labels = increasing_integers(side) ||
                       (frame.header.size() >= frame.rows &&
                        same_distinct_labels(Labels(frame.header).last(frame.rows), side));
  } else if (frame.rows == frame.width + 1) {
    top_is_header = top.size() == frame.width && increasing_integers(top);
  } else if (frame.rows == frame.width && frame.rows > 1 && top.size() + 1 >= frame.width) {
    const Labels labels = Labels(top).last(frame.width - 1);
    const bool has_corner = top.size() == frame.width;
    // An empty corner could also be the first 0 of an empty diagonal, but not beside a written 0.
    const Cells second = text.cells(frame.first_row + 1);
    const bool corner_is_free =
        !has_corner ||
        (top[0].empty() ? labels[0] == "0" || (second.size() > 1 && !second[1].empty()) ||
                              std::ranges::count(second, "0") > 0
                        : !text.is_number(top[0]));
    top_is_header = frame.row_labels =
        corner_is_free && same_distinct_labels(labels, side.subspan(1)) &&
        (increasing_integers(labels) || (has_corner && !top[0].empty()));
  }
  if (!top_is_header) return;
  frame.header = top;
  frame.first_column.erase(frame.first_column.begin());
  ++frame.first_row;
  --frame.rows;
}

/// Leaves out a last row or column of totals, and gives the number of columns that remain.
std::size_t drop_totals(const DelimitedText& text, Frame& frame) {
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

void require_square(const DelimitedText& text, const Frame& frame, std::size_t columns) {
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

void require_rectangle(const DelimitedText& text, const Frame& frame) {
  std::vector<std::size_t> widths(frame.rows);
  for (std::size_t i = 0; i < frame.rows; ++i) {
    widths[i] = std::min(frame.sizes[frame.first_row + i].cells, frame.width);
  }
  const std::size_t square = frame.rows + (frame.row_labels ? 1 : 0);
  const std::size_t usual = std::ranges::count(widths, square) > 0 ? square : widths[0];
  if (std::ranges::min(widths) == frame.width) return;
  const auto odd = std::ranges::find_if(widths, [&](std::size_t width) { return width != usual; });
  const std::size_t row = odd - widths.begin();
  text.file().fail(
      text.row(frame.first_row + row),
      fmt::format("row {} has {} cells where others have {}; give every row one for each state",
                  row + 1, *odd, usual));
}

/// The non-zero cells, given the state of each column.
std::vector<Link> read_cells(const DelimitedText& text, const Frame& frame,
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

Entries read_grid(const DelimitedText& text) {
  Frame frame = find_body(text);
  find_numeric_labels(text, frame);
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
  Entries entries{{numbered_names(n), {}}, true};
  std::ranges::transform(labels, entries.names.begin(), name_in);
  const std::vector<Index> states = match_columns(text, header, labels, n);

  entries.links = read_cells(text, frame, states);
  return entries;
}

}  // namespace tmix
