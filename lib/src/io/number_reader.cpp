#include "tmix/io/number_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/entries.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

constexpr std::size_t max_square_table = 4096;

struct PointRows {
  Cells header;
  std::vector<Cells> rows;
  /// For each column, whether most of its cells are numbers.
  std::vector<bool> numeric;
};

/// pandas heads unnamed columns 0, 1, ….
bool counts_from_zero(const Cells& cells, std::size_t first) {
  for (std::size_t k = first; k < cells.size(); ++k) {
    if (cells[k] != std::to_string(k - first)) return false;
  }
  return cells.size() > first;
}

PointRows find_points(const DelimitedText& text) {
  const auto is_number = [&](std::string_view cell) { return text.is_number(cell); };
  PointRows table;
  auto& [header, rows, numeric] = table;
  for (std::size_t i = 0; i < text.size(); ++i) rows.push_back(text.cells(i));
  while (!rows.empty() && std::ranges::none_of(rows.back(), is_number) && rows.back().size() > 1 &&
         filled(rows.back()) == 1)
    rows.pop_back();
  if (rows.empty()) text.file().fail("the file has no numbers");

  // The later half has no titles, so it shows what the columns hold.
  std::vector<std::size_t> numbers;
  std::vector<std::size_t> words;
  for (std::size_t i = rows.size() / 2; i < rows.size(); ++i) {
    if (std::ranges::none_of(rows[i], is_number)) continue;
    numbers.resize(std::max(numbers.size(), rows[i].size()));
    words.resize(numbers.size());
    for (std::size_t k = 0; k < rows[i].size(); ++k) {
      if (!rows[i][k].empty()) ++(is_number(rows[i][k]) ? numbers : words)[k];
    }
  }
  for (std::size_t k = 0; k < numbers.size(); ++k)
    numeric.push_back(numbers[k] > 0 && numbers[k] >= words[k]);

  const auto is_point = [&](const Cells& cells) {
    if (cells.size() > 1 && cells[0].empty() && counts_from_zero(cells, 1)) return false;
    if (cells.size() > numeric.size() && !is_number(cells[0]) && filled(cells) > numeric.size())
      return false;
    for (std::size_t k = 0; k < std::min(cells.size(), numeric.size()); ++k) {
      if (numeric[k] && is_number(cells[k])) return true;
    }
    return false;
  };
  const auto first = std::ranges::find_if(rows, is_point);
  if (first == rows.end()) text.file().fail("the file has no numbers");
  if (first != rows.begin()) header = first[-1];
  rows.erase(rows.begin(), first);
  // R leaves out the heading of its row names.
  if (header.size() + 1 == numeric.size() && filled(header) > 1) header.insert(header.begin(), "");
  if (header.size() < numeric.size() || (filled(header) == 1 && header.size() > 2)) header.clear();
  return table;
}

std::vector<std::size_t> default_columns(const DelimitedText& text, const PointRows& table) {
  std::vector<std::size_t> kept;
  std::vector<std::string> dropped;
  for (std::size_t k = 0; k < table.numeric.size(); ++k) {
    const bool headed = !table.header.empty();
    const bool index = headed && k == 0 && is_one_of(table.header[k], {"", "unnamed0", "no", "nr"});
    const bool label =
        headed && is_one_of(table.header[k], {"id", "index", "name", "point", "class", "label",
                                              "cluster", "group", "target", "species", "category"});
    if (table.numeric[k] && !index && !label) {
      kept.push_back(k);
    } else if (table.numeric[k] || std::ranges::any_of(table.rows, [&](const Cells& row) {
                 return k < row.size() && text.is_number(row[k]);
               })) {
      if (!table.numeric[k] && !label) kept.push_back(k);
      if (label || table.numeric[k])
        dropped.push_back(headed && !table.header[k].empty() ? fmt::format("'{}'", table.header[k])
                                                             : std::to_string(k + 1));
    }
  }
  if (kept.empty()) text.file().fail("no column holds coordinates; name them with --coordinates");
  if (!dropped.empty()) {
    text.file().notice(
        fmt::format("column {} is not taken as a coordinate; --coordinates chooses the columns",
                    fmt::join(dropped, " and ")));
  }
  return kept;
}

std::size_t find_column(const DelimitedText& text, const PointRows& table,
                        const std::string& name) {
  const auto found = std::ranges::find(table.header, name, name_in);
  if (found != table.header.end()) return found - table.header.begin();
  const std::int64_t number = integer_in(name).value_or(0);
  if (number < 1 || number > std::ssize(table.numeric))
    text.file().fail(fmt::format("there is no column '{}'", name));
  return number - 1;
}

}  // namespace

NumberRows read_points(const TextFile& file, const std::vector<std::string>& columns) {
  const DelimitedText text(file);
  const PointRows table = find_points(text);
  std::vector<std::size_t> chosen;
  chosen.reserve(columns.size());
  for (const std::string& name : columns) chosen.push_back(find_column(text, table, name));
  if (chosen.empty()) chosen = default_columns(text, table);
  if (const Cells& first = table.rows[0]; table.header.empty() && first.size() > 1 &&
                                          counts_from_zero(first, 0) &&
                                          !integer_in(table.rows.back()[0])) {
    file.notice("the first row is read as a point; delete it if it only numbers the columns");
  }

  NumberRows points;
  for (const Cells& row : table.rows) {
    if (row.size() <= std::ranges::max(chosen) || filled(row) > table.numeric.size()) {
      file.fail(row[0], fmt::format("the row has {} cells where others have {}", row.size(),
                                    table.numeric.size()));
    }
    auto& point = points.emplace_back();
    for (const std::size_t k : chosen) point.push_back(text.exact(row[k]));
  }
  return points;
}

std::vector<Rational> read_numbers(const TextFile& file) {
  const NumberRows rows = read_points(file);
  if (rows.size() == 1) return rows[0];
  if (rows[0].size() > 1) file.fail("expected a single row or column of numbers");
  std::vector<Rational> numbers;
  for (const auto& row : rows) numbers.push_back(row[0]);
  return numbers;
}

SquareTable read_square_table(const TextFile& file) {
  const DelimitedText text(file);
  Entries entries = read_entries(text, MatrixLayout::detect);
  const std::size_t n = entries.names.size();
  if (n > max_square_table) {
    throw LimitError(
        fmt::format("{} has {} rows; the limit is {}", file.name(), n, max_square_table));
  }
  NumberRows rows(n, std::vector<Rational>(n));
  for (const auto& [from, to, value] : entries.links)
    rows[from][to] += value.empty() ? Rational(1) : text.exact(value);
  return {std::move(entries.names), std::move(rows)};
}

}  // namespace tmix
