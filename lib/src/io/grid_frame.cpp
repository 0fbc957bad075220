#include "io/grid_frame.hpp"

#include <algorithm>
#include <set>

#include "tmix/base/parallel.hpp"

namespace tmix {
namespace {

/// Finds the rows of numbers, between any titles and footnotes, and the row of words above them.
GridFrame find_body(const DelimitedText& text) {
  const auto is_word = [&](std::string_view cell) {
    return !cell.empty() && !text.is_number(cell);
  };
  const auto is_numeric = [&](const Cells& cells) {
    return !cells.empty() && std::none_of(cells.begin() + 1, cells.end(), is_word) &&
           std::ranges::any_of(cells, [&](auto cell) { return text.is_number(cell); });
  };
  std::size_t end = text.size();
  const auto is_entry = [&](auto cell) { return text.is_number(cell) || is_missing(cell); };
  while (end > 0 && std::ranges::none_of(text.cells(end - 1), is_entry)) --end;
  if (end == 0) text.file().fail("the file has no numbers");

  GridFrame frame;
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
    const bool all_entries =
        cells.size() > 1 && std::all_of(cells.begin() + 1, cells.end(), is_entry);
    const bool labelled = cells.size() > 1 && !cells[0].empty() && cells.size() == last_width &&
                          std::ranges::count(frame.header, cells[0]) > 0;
    if (labelled || (all_entries && cells.size() == last_width &&
                     (is_entry(cells[0]) ||
                      std::ranges::any_of(cells, [&](auto cell) { return text.is_number(cell); }))))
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
      !text.file().from_array() &&
      2 * std::ranges::count_if(frame.first_column, is_word) > std::ssize(frame.first_column);
  // Empty cells on the right are zeros as far as the grid needs them to be square.
  frame.width = std::max(std::ranges::max(frame.sizes, {}, &RowSize::used).used,
                         std::min(last_width, frame.rows + (frame.row_labels ? 1 : 0)));
  return frame;
}

bool distinct_integers(Labels cells) {
  return std::ranges::all_of(cells, [](auto cell) { return integer_in(cell).has_value(); }) &&
         same_distinct_labels(cells, cells);
}

/// Whether an empty corner could be the first 0 of a diagonal that is left empty. It cannot beside
/// a written 0, and is unlikely to be beside 1, 2, 3, … if other cells are empty too.
bool may_have_empty_diagonal(const DelimitedText& text, const GridFrame& frame, Labels labels) {
  const Cells second = text.cells(frame.first_row + 1);
  if ((second.size() > 1 && !second[1].empty()) || std::ranges::count(second, "0") > 0)
    return false;
  const bool counting =
      increasing_integers(labels) && integer_in(labels.back()) <= std::ssize(labels);
  return !counting ||
         std::all_of(frame.sizes.begin() + static_cast<long>(frame.first_row), frame.sizes.end(),
                     [&](const RowSize& size) { return size.non_zero + 1 == frame.width; });
}

/// Labels that are numbers show themselves by a row or a column too many, or by an empty corner.
void find_numeric_labels(const DelimitedText& text, GridFrame& frame) {
  Cells top = text.cells(frame.first_row);
  while (!top.empty() && top.back().empty()) top.pop_back();
  const Labels side = frame.first_column;
  // Beside probabilities, whole numbers stand out as labels in any order.
  const auto has_decimals = [&](std::size_t row) {
    return std::ranges::any_of(text.cells(frame.first_row + row), [&](auto cell) {
      return text.is_number(cell) && !integer_in(cell);
    });
  };
  const bool decimals = has_decimals(frame.rows - 1) || has_decimals(frame.rows / 2);
  const auto are_labels = [&](Labels cells) {
    return increasing_integers(cells) || (decimals && distinct_integers(cells));
  };
  bool top_is_header = false;
  if (frame.row_labels) {
    top_is_header = frame.rows == frame.width && frame.rows > 1 &&
                    std::ranges::count(frame.header, side[0]) == 0;
  } else if (frame.width == frame.rows + 1) {
    frame.row_labels =
        are_labels(side) || (frame.header.size() >= frame.rows &&
                             same_distinct_labels(Labels(frame.header).last(frame.rows), side));
  } else if (frame.rows == frame.width + 1) {
    top_is_header = top.size() == frame.width && are_labels(top);
  } else if (frame.rows == frame.width && frame.rows > 1 && top.size() + 1 >= frame.width) {
    const Labels labels = Labels(top).last(frame.width - 1);
    const bool has_corner = top.size() == frame.width;
    const bool named_corner = has_corner && !top[0].empty();
    if (named_corner && text.is_number(top[0])) return;
    if (!same_distinct_labels(labels, side.subspan(1))) return;
    if (!named_corner && !distinct_integers(labels)) return;
    if (has_corner && !named_corner && may_have_empty_diagonal(text, frame, labels)) {
      return text.file().notice(
          "the first row and column are read as entries; if they are labels, put a word in the "
          "empty corner");
    }
    top_is_header = frame.row_labels = true;
  }
  if (!top_is_header) return;
  frame.header = top;
  frame.first_column.erase(frame.first_column.begin());
  ++frame.first_row;
  --frame.rows;
}

}  // namespace

bool increasing_integers(Labels cells) {
  return std::ranges::all_of(cells, [](auto cell) { return integer_in(cell).has_value(); }) &&
         std::ranges::adjacent_find(cells, std::greater_equal(), integer_in) == cells.end();
}

bool same_distinct_labels(Labels a, Labels b) {
  const std::set<std::string_view> distinct(a.begin(), a.end());
  return distinct.size() == a.size() && distinct == std::set(b.begin(), b.end());
}

GridFrame find_frame(const DelimitedText& text) {
  GridFrame frame = find_body(text);
  if (!text.file().from_array()) find_numeric_labels(text, frame);
  return frame;
}

}  // namespace tmix
