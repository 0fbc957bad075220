#pragma once

#include "io/delimited_text.hpp"
#include "tmix/base/error.hpp"

namespace tmix {

/// A row that joins two named things: an edge, or a transition.
struct Link {
  Index from;
  Index to;
  /// The weight or probability. If there is none it is empty, but may still point into the row.
  std::string_view value;
};

struct Links {
  /// Reads the values.
  CellReader reader;
  /// In numeric order if all are integers, otherwise as first given.
  std::vector<std::string> names = {};
  std::vector<Link> links = {};
  /// Whether the format gives a link a direction.
  bool directed = false;
  /// Holds the values, if they are not parts of the file's text.
  std::shared_ptr<const void> storage = nullptr;
};

/// Reads rows of `from to [value]`, after any title and header. A lone name joins nothing.
Links read_links(const DelimitedText& text);

/// Renumbers the names in numeric order, if all are integers.
void order_numbered_names(Links& list);

/// Whether the cells are headings such as `from, to` or `source, target`.
bool is_link_header(const Cells& cells);

/// Whether the cell is a heading such as `weight` or `probability`.
bool is_value_heading(std::string_view cell);

/// Runs read(first, last) over the rows in parallel. The earliest InputError is the one thrown.
void for_rows(std::size_t rows, const std::function<void(std::size_t, std::size_t)>& read);

/// Runs `read`, putting the file's name before the message of a LimitError.
auto naming_limits(const TextFile& file, const auto& read) {
  try {
    return read();
  } catch (const LimitError& error) {
    throw LimitError(file.name() + ": " + error.what());
  }
}

}  // namespace tmix
