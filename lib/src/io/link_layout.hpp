#pragma once

#include <array>

#include "io/delimited_text.hpp"

namespace tmix {

/// Where the names and values are in a list of edges or transitions.
class LinkLayout {
 public:
  explicit LinkLayout(const DelimitedText& text);

  /// The rows of data, after any title and header.
  std::size_t size() const { return text_.size() - columns_.first_row; }
  bool has_header() const { return columns_.named; }
  /// From, to and value. The last two may be empty. `cells` is room to work in.
  std::array<std::string_view, 3> row(std::size_t i, Cells& cells) const;

  struct Columns {
    std::size_t first_row = 0;
    std::size_t from = 0;
    std::size_t to = 1;
    std::size_t value = 2;
    /// Whether a header says what the columns are, so that others can be passed over.
    bool named = false;
  };

 private:
  const DelimitedText& text_;
  Columns columns_;
};

}  // namespace tmix
