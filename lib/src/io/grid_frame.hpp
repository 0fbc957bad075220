#pragma once

#include <span>

#include "io/delimited_text.hpp"

namespace tmix {

using Labels = std::span<const std::string_view>;

struct RowSize {
  std::size_t cells = 0;
  /// Up to the last that is not empty.
  std::size_t used = 0;
  std::size_t non_zero = 0;
};

/// Where the numbers of a grid are, and what labels them.
struct GridFrame {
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

/// Throws InputError if the file has no numbers.
GridFrame find_frame(const DelimitedText& text);

inline bool is_non_zero(std::string_view cell) {
  return !cell.empty() && cell != "0" && cell != "0.0";
}
bool increasing_integers(Labels cells);
bool same_distinct_labels(Labels a, Labels b);

}  // namespace tmix
