#pragma once

#include "io/links.hpp"
#include "tmix/io/matrix_reader.hpp"

namespace tmix {

/// The entries of a square matrix as its file spells them. Those not listed are 0, and those
/// listed twice add up. One listed with an empty value is 1.
struct Entries : Links {
  /// Whether the file has a cell for every entry, so that a 0 may be a small number rounded.
  bool dense = false;
};

enum class EmptyRows { few, allowed };

/// Matrix Market or PRISM, if the file is one of them.
std::optional<Entries> read_coordinates(const DelimitedText& text, EmptyRows empty_rows);

/// A square grid, with or without titles and labels.
Entries read_grid(const DelimitedText& text);

/// Whichever of the layouts above, triples or DOT, the file has.
Entries read_entries(const TextFile& file, MatrixLayout layout);

/// `0`, `1`, …, the names of states that have no others.
std::vector<std::string> numbered_names(std::size_t count);

}  // namespace tmix
