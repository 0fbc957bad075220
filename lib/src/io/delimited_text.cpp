#include "io/delimited_text.hpp"

#include <algorithm>
#include <array>

#include "base/huge_pages.hpp"

namespace tmix {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view no_break_space = "\xc2\xa0";

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

std::string_view trim(std::string_view text) {
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space))) {
    text.remove_prefix(is_blank(text.front()) ? 1 : 2);
  }
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space))) {
    text.remove_suffix(is_blank(text.back()) ? 1 : 2);
  }
  return text;
}

bool is_comment(std::string_view line) {
  if (!line.starts_with('#'))
    return line.starts_with('%') || line.starts_with("//") || line.starts_with("```");
  // A spreadsheet's errors, and its heading for row numbers, start with the same mark.
  constexpr std::array cells = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                "#NUM!", "#NAME?",  "#,",      "#;"};
  return std::ranges::none_of(cells, [&](const char* cell) { return line.starts_with(cell); });
}

bool holds_data(std::string_view line) {
  if (!line.empty() && line[0] >= '0' && line[0] <= '9') return true;
  line = trim(line);
  return !is_comment(line) && std::ranges::any_of(line, [](char c) {
    return c != ',' && c != ';' && c != '"' && c != '\x1a' && !is_blank(c);
  });
}

/// Splits a row of plain numbers, as large files have, in one pass. Gives false for any other row.
bool split_plain(std::string_view row, char delimiter, Cells& cells) {
  cells.clear();
  if (row.ends_with('\r')) row.remove_suffix(1);
  const char* const end = row.data() + row.size();
  for (const char* at = row.data();; ++at) {
    const char* const start = at;
    while (at != end && ((*at >= '-' && *at <= '9') || *at == 'e' || *at == '+')) ++at;
    if (at == start) return false;
    cells.emplace_back(start, at);
    if (at == end) return true;
    if (*at != delimiter) return false;
  }
}

/// The quote that closes the one at `open`, passing over doubled ones.
std::size_t closing_quote(std::string_view text, std::size_t open) {
  std::size_t close = text.find('"', open + 1);
  while (close != npos && text.substr(close).starts_with("\"\"")) close = text.find('"', close + 2);
  return close;
}

}  // namespace

DelimitedText::DelimitedText(TextFile file) : CellReader(std::move(file)) {
  find_rows();
  if (rows_.empty()) file_.fail("the file has no data");
  find_delimiter();
  find_decimal_mark();
  find_margin();
}

void DelimitedText::find_rows() {
  const std::string_view text = file_.text();

  std::size_t quote = text.find('"');
  // A guess, which costs nothing where it is too large.
  rows_.reserve(text.size() / 8);
  prefer_huge_pages(rows_.data(), std::ssize(text) / 8);
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    if (!holds_data(text.substr(start, end - start)) && text[start] != '"') continue;
    if (quote < start) quote = text.find('"', start);
    // A quoted cell may hold line breaks.
    for (; quote < end; quote = text.find('"', quote + 1)) {
      if (quote > start && std::string_view(",;\t").find(text[quote - 1]) == npos) continue;
      const std::size_t close = closing_quote(text, quote);
      if (close == npos) file_.fail(text.substr(quote), "a quote is never closed");
      quote = close;
      if (close > end) end = std::min(text.find('\n', close), text.size());
    }
    if (const auto row = text.substr(start, end - start); holds_data(row)) rows_.push_back(row);
  }
}

void DelimitedText::find_delimiter() {
  // Titles are at the top, so the last rows decide.
  const std::size_t sample = std::min<std::size_t>(rows_.size(), 9);
  Cells cells;
  Cells words;
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    std::size_t votes = 0;
    for (std::size_t i = rows_.size() - sample; i < rows_.size(); ++i) {
      std::string_view row = rows_[i].substr(0, rows_[i].find(" {"));
      if (row.find(delimiter) == npos) continue;
      split(row, delimiter, cells);
      const auto is_several = [&](std::string_view cell) {
        if (cell.data() > row.data() && cell.data()[-1] == '"') return false;
        split(cell, ' ', words);
        return cell.ends_with(',') || cell.ends_with(';') ||
               (words.size() > 1 && is_number(words[0]) && is_number(words[1]));
      };
      const bool only_trailing_tabs =
          delimiter == '\t' && filled(cells) == 1 && !is_number(cells[0]);
      if (cells.size() > 1 && !only_trailing_tabs && std::ranges::none_of(cells, is_several))
        ++votes;
    }
    if (2 * votes < sample) continue;
    delimiter_ = delimiter;
    return;
  }
}

void DelimitedText::find_margin() {
  if (delimiter_ == ' ') return;
  const auto empty_on_left = [&](std::string_view row) {
    return static_cast<std::size_t>(std::ranges::count(
        row.substr(0, row.find_first_not_of(std::string{delimiter_, ' '})), delimiter_));
  };
  std::size_t margin = npos;
  for (std::size_t i = rows_.size(); i-- > 0 && margin > 0;) {
    margin = std::min(margin, empty_on_left(rows_[i]));
  }
  // An empty first column of a square table is a state that nothing enters.
  if (margin > 0 && cells(rows_.size() - 1).size() != rows_.size()) margin_ = margin;
}

void DelimitedText::split(std::string_view row, char delimiter, Cells& cells) const {
  cells.clear();
  const bool spaced = delimiter == ' ';
  if (!spaced) row = row.substr(0, row.find('"') == npos ? row.find(" # ") : npos);
  for (std::size_t at = 0; at <= row.size(); ++at) {
    while (at < row.size() && is_blank(row[at]) && (spaced || row[at] != delimiter)) ++at;
    if (spaced && (at == row.size() || (row[at] == '#' && is_comment(row.substr(at))))) break;
    const std::size_t start = at;
    const char first = at < row.size() ? row[at] : ' ';
    // NetworkX writes an edge's attributes in braces, with no quotes around them.
    const std::size_t close = first == '"'   ? closing_quote(row, at)
                              : first == '{' ? row.find('}', at)
                                             : npos;
    if (close != npos) at = close;
    if (spaced) {
      while (at < row.size() && !is_blank(row[at])) ++at;
    } else {
      at = std::min(row.find(delimiter, at), row.size());
    }
    std::string_view cell = trim(row.substr(start, at - start));
    if (first == '"' && close == start + cell.size() - 1)
      cell = trim(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
  }
}

void DelimitedText::split(std::size_t i, Cells& cells) const {
  if (!split_plain(rows_[i], delimiter_, cells)) split(rows_[i], delimiter_, cells);
  if (margin_ > 0)
    cells.erase(cells.begin(), cells.begin() + static_cast<long>(std::min(margin_, cells.size())));
  for (const std::size_t column : left_out_) {
    if (column < cells.size()) cells.erase(cells.begin() + static_cast<long>(column));
  }
  if (cells.empty()) cells.push_back(rows_[i].substr(0, 0));
}

Cells DelimitedText::cells(std::size_t i) const {
  Cells result;
  split(i, result);
  return result;
}

std::size_t filled(const Cells& cells) {
  return std::ranges::count_if(cells, [](std::string_view cell) { return !cell.empty(); });
}

}  // namespace tmix
