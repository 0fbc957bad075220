// Matrix Market and PRISM: a line of sizes, then numbered entries.

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <sstream>

#include "base/huge_pages.hpp"
#include "io/entries.hpp"
#include "io/graph_limits.hpp"

namespace tmix {
namespace {

struct Shape {
  std::int64_t states = 0;
  std::int64_t entries = 0;
  /// The number of the first state.
  int base = 1;
  /// Every entry is listed, column by column, without its position.
  bool array = false;
  /// No values are given: all are 1.
  bool pattern = false;
  bool symmetric = false;
};

std::vector<std::int64_t> read_sizes(const DelimitedText& text, std::size_t count,
                                     std::string_view expected) {
  std::vector<std::int64_t> sizes;
  for (const auto cell : text.cells(0)) sizes.push_back(integer_in(cell).value_or(-1));
  if (sizes.size() != count || std::ranges::min(sizes) < 0 || sizes[0] == 0) {
    text.file().fail(text.row(0), fmt::format("expected {}", expected));
  }
  return sizes;
}

Shape market_shape(const DelimitedText& text) {
  const TextFile& file = text.file();
  std::istringstream banner(std::string(file.text().substr(0, file.text().find('\n'))));
  std::string mark, object, format, field, symmetry;
  banner >> mark >> object >> format >> field >> symmetry;
  if (!is_one_of(format, {"coordinate", "array"}) ||
      !is_one_of(field, {"real", "double", "integer", "pattern"}) ||
      !is_one_of(symmetry, {"general", "symmetric"})) {
    file.fail(file.text(),
              fmt::format("a '{} {} {}' matrix cannot be read: it must be coordinate or array, "
                          "real, integer or pattern, and general or symmetric",
                          format, field, symmetry));
  }
  Shape shape{.array = is_one_of(format, {"array"}),
              .pattern = is_one_of(field, {"pattern"}),
              .symmetric = is_one_of(symmetry, {"symmetric"})};
  const auto sizes = shape.array ? read_sizes(text, 2, "the numbers of rows and columns")
                                 : read_sizes(text, 3, "the numbers of rows, columns and entries");
  if (sizes[0] != sizes[1]) {
    file.fail(text.row(0),
              fmt::format("the matrix is {} by {}, but must be square", sizes[0], sizes[1]));
  }
  shape.states = sizes[0];
  const std::int64_t n = std::min<std::int64_t>(shape.states, 1L << 31);
  shape.entries = !shape.array ? sizes[2] : shape.symmetric ? n * (n + 1) / 2 : n * n;
  return shape;
}

Shape prism_shape(const DelimitedText& text) {
  const std::string_view opening = text.file().text().substr(0, 40);
  if (opening.find("(CTMC)") != std::string_view::npos) {
    text.file().fail("this is a CTMC, which has rates; tmix reads a DTMC");
  }
  const auto sizes =
      read_sizes(text, 2, "the numbers of states and transitions of a DTMC, not an MDP");
  return {.states = sizes[0], .entries = sizes[1], .base = 0};
}

/// The names that write_matrix() puts in comments such as `% state 1: rain`, if all are there.
std::vector<std::string> read_names(const DelimitedText& text, const Shape& shape) {
  const std::string_view whole = text.file().text();
  std::istringstream comments(std::string(whole.data(), text.row(0).data()));
  std::vector<std::string> names;
  for (std::string line; std::getline(comments, line);) {
    const std::string label = fmt::format(" state {}: ", names.size() + shape.base);
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (line.find(label) == 1) names.push_back(line.substr(1 + label.size()));
  }
  return std::ssize(names) == shape.states ? names : numbered_names(shape.states);
}

Index state_in(const DelimitedText& text, const Shape& shape, std::string_view cell) {
  const std::int64_t number = integer_in(cell).value_or(-1);
  if (number >= shape.base && number - shape.base < shape.states)
    return static_cast<Index>(number - shape.base);
  text.file().fail(cell, fmt::format("'{}' is not a state: they go from {} to {}", cell, shape.base,
                                     shape.states - 1 + shape.base));
}

void read_positions(const DelimitedText& text, const Shape& shape, std::vector<Link>& links) {
  const std::size_t width = shape.array ? 1 : shape.pattern ? 2 : 3;
  const auto state = [&](std::string_view cell) { return state_in(text, shape, cell); };
  for_rows(shape.entries, [&](std::size_t first, std::size_t last) {
    Cells cells;
    for (std::size_t i = first; i < last; ++i) {
      text.split(i + 1, cells);
      // PRISM may add the name of an action.
      if (cells.size() != width && (shape.base == 1 || cells.size() != 4)) {
        text.file().fail(text.row(i + 1),
                         fmt::format("expected {} numbers, found {}", width, cells.size()));
      }
      links[i].value = shape.pattern ? text.row(i + 1).substr(0, 0) : cells[width - 1];
      if (!shape.array) links[i] = {state(cells[0]), state(cells[1]), links[i].value};
    }
  });
  auto link = links.begin();
  for (Index column = 0; shape.array && column < shape.states; ++column) {
    for (Index row = shape.symmetric ? column : 0; row < shape.states; ++row, ++link) {
      *link = {row, column, link->value};
    }
  }
}

/// PRISM can also write a state on each line, as `0 0.5:1 0.5:2`.
std::vector<Link> read_prism_rows(const DelimitedText& text, const Shape& shape) {
  std::vector<Link> links;
  for (std::size_t i = 1; i < text.size(); ++i) {
    const Cells cells = text.cells(i);
    for (std::size_t k = 1; k < cells.size(); ++k) {
      const std::size_t colon = cells[k].find(':');
      if (colon == 0 || colon == std::string_view::npos)
        text.file().fail(cells[k], "expected PROBABILITY:STATE");
      links.push_back({state_in(text, shape, cells[0]),
                       state_in(text, shape, cells[k].substr(colon + 1)),
                       cells[k].substr(0, colon)});
    }
  }
  return links;
}

}  // namespace

std::optional<Entries> read_coordinates(const DelimitedText& text, EmptyRows empty_rows) {
  const TextFile& file = text.file();
  const bool market = boost::istarts_with(file.text(), "%%MatrixMarket");
  if (!market && file.extension() == ".mtx")
    file.fail(file.text(), "the %%MatrixMarket line is missing");
  if (!market && file.extension() != ".tra" && !file.text().starts_with("# Transitions ("))
    return std::nullopt;

  const Shape shape = market ? market_shape(text) : prism_shape(text);
  const Cells opening = text.cells(text.size() > 1 ? 1 : 0);
  const bool by_rows =
      !market && opening.size() > 1 && opening[1].find(':') != std::string_view::npos;
  std::vector<Link> links =
      by_rows ? read_prism_rows(text, shape) : huge_vector<Link>(text.size() - 1);
  if (shape.entries != std::ssize(links)) {
    file.fail(text.row(0),
              fmt::format("{} entries are announced, but {} follow", shape.entries, links.size()));
  }
  // The states are only claimed, so they are not allocated far beyond what the file holds.
  if (empty_rows == EmptyRows::few && shape.states > 2 * shape.entries + 1000) {
    file.fail(text.row(0), fmt::format("{} entries leave most of the {} rows all zero",
                                       shape.entries, shape.states));
  }
  require_vertices(shape.states, shape.entries);
  Entries entries{{text, read_names(text, shape), std::move(links), !shape.symmetric}, shape.array};
  if (!by_rows) read_positions(text, shape, entries.links);
  for (std::int64_t i = 0; shape.symmetric && i < shape.entries; ++i) {
    const Link link = entries.links[i];
    if (link.from != link.to) entries.links.push_back({link.to, link.from, link.value});
  }
  return entries;
}

}  // namespace tmix
