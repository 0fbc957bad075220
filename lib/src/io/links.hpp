#pragma once

#include "io/delimited_text.hpp"

namespace tmix {

/// A row that joins two named things: an edge, or a transition.
struct Link {
  Index from;
  Index to;
  /// The weight or probability. If there is none it is empty, but still points into the row.
  std::string_view value;
};

struct Links {
  /// In numeric order if all are integers, otherwise as first given.
  std::vector<std::string> names;
  std::vector<Link> links;
};

/// Reads rows of `from to [value]`, after any title and header. A lone name joins nothing.
Links read_links(const DelimitedText& text);

/// Whether the cells are headings such as `from, to` or `source, target`.
bool is_link_header(const Cells& cells);

/// Whether the cell is a heading such as `weight` or `probability`.
bool is_value_heading(std::string_view cell);

}  // namespace tmix
