#pragma once

#include "io/cell_reader.hpp"

namespace tmix {

/// The rows of a CSV, TSV or whitespace file. It finds the delimiter and the decimal mark, and
/// skips comments and empty rows. Rows are split on demand, from any thread.
class DelimitedText : public CellReader {
 public:
  /// Throws InputError if there is no row.
  explicit DelimitedText(TextFile file);

  std::size_t size() const { return rows_.size(); }
  std::string_view row(std::size_t i) const { return rows_[i]; }
  /// There is always a first cell.
  void split(std::size_t i, Cells& cells) const;
  Cells cells(std::size_t i) const;
  /// Takes the column out of every row.
  void leave_out(std::size_t column) { left_out_.push_back(column); }

 private:
  void find_rows();
  void find_delimiter();
  void find_decimal_mark();
  void find_margin();
  void split(std::string_view row, char delimiter, Cells& cells) const;

  std::vector<std::string_view> rows_;
  /// The columns on the left that are empty in every row.
  std::size_t margin_ = 0;
  std::vector<std::size_t> left_out_;
};

}  // namespace tmix
