#include "tmix/io/number_reader.hpp"

#include <fmt/core.h>

#include "io/entries.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

constexpr std::size_t max_square_table = 4096;

}  // namespace

std::vector<Rational> read_numbers(const TextFile& file) {
  const NumberRows rows = read_points(file);
  if (rows.size() == 1) return rows[0];
  if (rows[0].size() > 1) file.fail("expected a single row or column of numbers");
  std::vector<Rational> numbers;
  for (const auto& row : rows) numbers.push_back(row[0]);
  return numbers;
}

SquareTable read_square_table(const TextFile& file) {
  Entries entries = read_entries(file, MatrixLayout::detect);
  const std::size_t n = entries.names.size();
  if (n > max_square_table) {
    throw LimitError(
        fmt::format("{} has {} rows; the limit is {}", file.name(), n, max_square_table));
  }
  NumberRows rows(n, std::vector<Rational>(n));
  for (const auto& [from, to, value] : entries.links)
    rows[from][to] += value.empty() ? Rational(1) : entries.reader.exact(value);
  return {std::move(entries.names), std::move(rows)};
}

}  // namespace tmix
