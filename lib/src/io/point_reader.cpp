#include <fmt/format.h>

#include <algorithm>

#include "io/delimited_text.hpp"
#include "tmix/io/number_reader.hpp"

namespace tmix {
namespace {

/// Whether the cells are `first`, `first` + 1, ….
bool count_up(const Cells& cells, std::size_t skipped, int first) {
  for (std::size_t k = skipped; k < cells.size(); ++k) {
    if (cells[k] != std::to_string(first++)) return false;
  }
  return cells.size() > skipped;
}

/// The rows of a file of points, without its titles and footnotes, and what its columns hold.
class PointTable {
 public:
  explicit PointTable(const TextFile& file) : text_(file) {
    for (std::size_t i = 0; i < text_.size(); ++i) rows_.push_back(text_.cells(i));
    drop_footer();
    classify_columns();
    find_header();
  }

  /// `name` is a heading, or a number from 1.
  std::size_t find_column(const std::string& name) const {
    const auto found = std::ranges::find(header_, name, name_in);
    if (found != header_.end()) return found - header_.begin();
    const std::int64_t number = integer_in(name).value_or(0);
    if (number < 1 || number > std::ssize(numeric_))
      text_.file().fail(fmt::format("there is no column '{}'", name));
    return number - 1;
  }

  std::vector<std::size_t> coordinate_columns() const {
    std::vector<std::size_t> kept;
    for (std::size_t k = 0; k < std::max(numeric_.size(), filled(header_)); ++k) {
      const Cells cells = column(k);
      // A column with some numbers and some words is kept, to be refused for the words.
      if (has_number(cells) && !is_label_column(k)) {
        kept.push_back(k);
      } else if (k < header_.size() &&
                 (has_number(cells) || (filled(cells) == 0 && !header_[k].empty()))) {
        text_.file().notice(fmt::format(
            "column {} ('{}') is not taken as a coordinate; --coordinates chooses the columns",
            k + 1, header_[k]));
      }
    }
    if (kept.empty())
      text_.file().fail("no column holds coordinates; name them with --coordinates");
    if (header_.empty() && kept.size() > 1) mention_numbering();
    return kept;
  }

  NumberRows points(const std::vector<std::size_t>& columns) const {
    NumberRows points;
    for (const Cells& row : rows_) {
      if (row.size() <= std::ranges::max(columns) || filled(row) > numeric_.size()) {
        text_.file().fail(row[0], fmt::format("the row has {} cells where others have {}",
                                              row.size(), numeric_.size()));
      }
      auto& point = points.emplace_back();
      for (const std::size_t k : columns) point.push_back(text_.exact(row[k]));
    }
    return points;
  }

 private:
  bool has_number(const Cells& cells) const {
    return std::ranges::any_of(cells, [&](auto cell) { return text_.is_number(cell); });
  }

  Cells column(std::size_t k) const {
    Cells cells;
    for (const Cells& row : rows_) cells.push_back(k < row.size() ? row[k] : "");
    return cells;
  }

  void drop_footer() {
    for (; !rows_.empty(); rows_.pop_back()) {
      const Cells& last = rows_.back();
      const bool footnote = last.size() > 1 && filled(last) == 1 && !has_number(last);
      if (!footnote && (last.empty() || !is_total_label(last[0]))) return;
      text_.file().notice(
          fmt::format("line {} is not read as a point", text_.file().line_of(last[0])));
    }
  }

  /// By the later half of the rows, which has no titles.
  void classify_columns() {
    std::vector<int> numbers_over_words;
    for (std::size_t i = rows_.size() / 2; i < rows_.size(); ++i) {
      if (!has_number(rows_[i])) continue;
      numbers_over_words.resize(std::max(numbers_over_words.size(), rows_[i].size()));
      for (std::size_t k = 0; k < rows_[i].size(); ++k) {
        if (!rows_[i][k].empty()) numbers_over_words[k] += text_.is_number(rows_[i][k]) ? 2 : -1;
      }
    }
    for (const int lead : numbers_over_words) numeric_.push_back(lead > 0);
  }

  bool is_point(const Cells& cells) const {
    // pandas heads unnamed columns 0, 1, …, and leaves the corner empty.
    if (count_up(cells, 1, 0) && cells[0].empty()) return false;
    if (filled(cells) > numeric_.size() && !text_.is_number(cells[0])) return false;
    for (std::size_t k = 0; k < std::min(cells.size(), numeric_.size()); ++k) {
      if (numeric_[k] && (is_missing(cells[k]) || text_.is_number(cells[k]))) return true;
    }
    return false;
  }

  void find_header() {
    const auto first = std::ranges::find_if(rows_, [&](const Cells& row) { return is_point(row); });
    if (first == rows_.end()) text_.file().fail("the file has no numbers");
    for (auto row = rows_.begin(); row != first; ++row) {
      const bool units =
          std::ranges::all_of(*row, [](auto cell) { return cell.find_first_not_of("-([") != 0; });
      const bool title =
          filled(*row) < std::min<std::size_t>(2, std::ranges::count(numeric_, true));
      if (!units && !title) header_ = *row;
    }
    // R leaves out the heading of its row names.
    if (header_.size() + 1 == numeric_.size() && !header_.empty())
      header_.insert(header_.begin(), "");
    if (numeric_.size() == 1 && first != rows_.begin() &&
        first[-1][0].find_first_of("0123456789") != std::string_view::npos) {
      text_.file().notice(fmt::format("'{}' is read as a heading", first[-1][0]));
    }
    rows_.erase(rows_.begin(), first);
  }

  bool is_label_column(std::size_t k) const {
    if (k >= header_.size()) return false;
    const std::string_view heading = header_[k];
    const bool index =
        heading.empty() || heading == "#" || is_one_of(heading, {"unnamed0", "no", "nr"});
    return (k == 0 && index) ||
           is_one_of(heading, {"id", "index", "name", "point", "class", "label", "cluster", "group",
                               "target", "species", "category"});
  }

  /// With no header, nothing tells numbering from coordinates.
  void mention_numbering() const {
    if (count_up(rows_[0], 0, 0) && !integer_in(rows_.back()[0])) {
      text_.file().notice(
          "the first row is read as a point; delete it if it only numbers the columns");
    }
    if (rows_.size() > 3 && (count_up(column(0), 0, 0) || count_up(column(0), 0, 1))) {
      text_.file().notice(
          "the first column is read as a coordinate; if it only numbers the points, choose the "
          "others with --coordinates");
    }
  }

  DelimitedText text_;
  Cells header_;
  std::vector<Cells> rows_;
  std::vector<bool> numeric_;
};

}  // namespace

NumberRows read_points(const TextFile& file, const std::vector<std::string>& columns) {
  const PointTable table(file);
  std::vector<std::size_t> chosen;
  chosen.reserve(columns.size());
  for (const std::string& name : columns) chosen.push_back(table.find_column(name));
  return table.points(chosen.empty() ? table.coordinate_columns() : chosen);
}

}  // namespace tmix
