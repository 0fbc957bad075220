#include "io/links.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <unordered_map>

namespace tmix {
namespace {

constexpr auto npos = std::string_view::npos;
/// Titles and the header are looked for in this many rows.
constexpr std::size_t preamble_rows = 8;

/// Where the data are.
struct Layout {
  std::size_t first_row = 0;
  std::size_t from = 0;
  std::size_t to = 1;
  std::size_t value = 2;
  /// Whether a header says what the columns are, so that others can be passed over.
  bool named = false;
};

std::size_t find_heading(const Cells& cells, std::initializer_list<std::string_view> words) {
  const auto found = std::ranges::find_if(cells, [&](auto cell) { return is_one_of(cell, words); });
  return found == cells.end() ? npos : found - cells.begin();
}

std::optional<Layout> layout_by_header(const Cells& cells) {
  const std::size_t from =
      find_heading(cells, {"from", "source", "src", "node1", "vertex1", "nodea", "fromnode",
                           "fromnodeid", "sourceid", "fromstate", "statefrom", "origin", "id1"});
  const std::size_t to =
      find_heading(cells, {"to", "target", "dst", "dest", "destination", "node2", "vertex2",
                           "nodeb", "tonode", "tonodeid", "targetid", "tostate", "stateto", "id2"});
  if (from == npos || to == npos) return std::nullopt;
  const auto heading = std::ranges::find_if(cells, is_value_heading);
  const std::size_t value = heading == cells.end() ? npos : heading - cells.begin();
  return Layout{.from = from, .to = to, .value = value, .named = true};
}

/// A title or header is a leading row that is not shaped like the last ones.
Layout find_layout(const DelimitedText& text) {
  const std::size_t preamble = std::min(preamble_rows, text.size());
  Cells last;
  for (std::size_t i = text.size(); i-- > 0 && filled(last) < 2;) text.split(i, last);
  last.resize(std::max<std::size_t>(last.size(), 3));

  for (std::size_t i = 0; i < preamble; ++i) {
    const Cells cells = text.cells(i);
    auto layout = layout_by_header(cells);
    if (!layout || cells.size() > last.size() + 1) continue;
    layout->first_row = i + 1;
    const std::size_t next = std::max(layout->from, layout->to) + 1;
    if (layout->value == npos && next < std::min(cells.size(), last.size()) &&
        text.is_number(last[next])) {
      layout->value = next;
      text.file().notice(fmt::format("the column '{}' is read as the weights", cells[next]));
    }
    return *layout;
  }

  bool numbered = true;
  for (std::size_t i = text.size() / 2; i < std::min(text.size(), text.size() / 2 + 100); ++i) {
    const Cells cells = text.cells(i);
    if (filled(cells) >= 2 && cells.size() >= 2 && i > 0) {
      numbered = numbered && integer_in(cells[0]) && integer_in(cells[1]);
    }
  }
  numbered = numbered && integer_in(last[0]) && integer_in(last[1]);
  Layout layout;
  for (; layout.first_row + 1 < preamble; ++layout.first_row) {
    Cells cells = text.cells(layout.first_row);
    const bool title = filled(cells) == 1 ? !integer_in(cells[0])
                                          : filled(cells) > std::max<std::size_t>(3, filled(last));
    cells.resize(std::max<std::size_t>(cells.size(), 3));
    const bool words_over_numbers = numbered && !integer_in(cells[0]) && !integer_in(cells[1]);
    const bool word_as_value = !cells[2].empty() && !cells[2].starts_with('{') &&
                               !text.is_number(cells[2]) && !integer_in(cells[0]);
    if (!title && !words_over_numbers && !word_as_value) break;
    text.file().notice(fmt::format("line {} is read as a heading",
                                   text.file().line_of(text.row(layout.first_row))));
  }
  return layout;
}

/// The weight among NetworkX's attributes, `{'weight': 2, 'color': 'red'}`.
std::string_view weight_attribute(std::string_view attributes) {
  const std::size_t key = std::min(attributes.find("'weight':"), attributes.find("\"weight\":"));
  if (key == npos) return attributes.substr(0, 0);
  std::string_view value = attributes.substr(key + 9);
  value = value.substr(0, value.find_first_of(",})"));
  return value.substr(value.find_last_of(" (") + 1);  // NumPy 2 writes np.float64(2.0).
}

/// Gives each mention the number of its name.
std::vector<Index> number_names(const Cells& mentions, std::vector<std::string>& names) {
  std::vector<Index> numbers;
  numbers.reserve(mentions.size());
  std::vector<std::int64_t> integers;
  integers.reserve(mentions.size());
  for (const auto mention : mentions) {
    const auto integer = integer_in(mention);
    if (!integer) break;
    integers.push_back(*integer);
  }
  if (integers.size() < mentions.size()) {
    std::unordered_map<std::string_view, Index> known;
    for (const auto mention : mentions) {
      const auto [entry, is_new] = known.try_emplace(mention, static_cast<Index>(names.size()));
      if (is_new) names.push_back(name_in(mention));
      numbers.push_back(entry->second);
    }
    return numbers;
  }
  std::vector<std::int64_t> sorted = integers;
  std::ranges::sort(sorted);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  for (const auto integer : sorted) names.push_back(std::to_string(integer));
  const bool consecutive = sorted.back() - std::ssize(sorted) + 1 == sorted.front();
  for (const auto integer : integers) {
    numbers.push_back(static_cast<Index>(consecutive ? integer - sorted.front()
                                                     : std::ranges::lower_bound(sorted, integer) -
                                                           sorted.begin()));
  }
  return numbers;
}

void mention_lookalikes(const TextFile& file, const std::vector<std::string>& names) {
  std::unordered_map<std::string, const std::string*> known;
  for (const std::string& name : names) {
    if (name.size() < 2 || integer_in(name)) continue;
    const auto [entry, is_new] = known.try_emplace(boost::to_lower_copy(name), &name);
    if (is_new) continue;
    return file.notice(
        fmt::format("'{}' and '{}' are read as different names", *entry->second, name));
  }
}

}  // namespace

bool is_link_header(const Cells& cells) { return layout_by_header(cells).has_value(); }

bool is_value_heading(std::string_view cell) {
  return is_one_of(cell,
                   {"weight", "weights", "w", "j", "probability", "prob", "p", "value", "count"});
}

Links read_links(const DelimitedText& text) {
  const Layout layout = find_layout(text);
  Links result;
  Cells mentions;
  mentions.reserve(2 * text.size());
  Cells cells;
  for (std::size_t i = layout.first_row; i < text.size(); ++i) {
    text.split(i, cells);
    const std::string_view row = text.row(i);
    if (!layout.named) std::erase(cells, "");
    const auto cell = [&](std::size_t k) { return k < cells.size() ? cells[k] : row.substr(0, 0); };
    if (!layout.named && cells.size() > 3) {
      text.file().fail(row, fmt::format("there are {} cells, but a row is two names and perhaps a "
                                        "weight; to pass over other columns, add a header with "
                                        "'source', 'target' and 'weight'",
                                        cells.size()));
    }
    if (cell(layout.from).empty()) text.file().fail(row, "the first name is missing");
    const auto first = static_cast<Index>(mentions.size());
    mentions.push_back(cell(layout.from));
    if (cell(layout.to).empty()) {
      if (!cell(layout.value).empty()) text.file().fail(row, "the second name is missing");
      if (!layout.named && !integer_in(mentions.back()) &&
          result.links.size() + layout.first_row == i) {
        text.file().notice(
            fmt::format("line {} has only '{}', which is read as a name with no links",
                        text.file().line_of(row), mentions.back()));
      }
      continue;
    }
    mentions.push_back(cell(layout.to));
    const std::string_view value = cell(layout.value);
    result.links.push_back(
        {first, first + 1, value.starts_with('{') ? weight_attribute(value) : value});
  }
  if (mentions.empty()) text.file().fail("the file has a header and no data");
  const std::vector<Index> numbers = number_names(mentions, result.names);
  mention_lookalikes(text.file(), result.names);
  for (Link& link : result.links) link = {numbers[link.from], numbers[link.to], link.value};
  return result;
}

}  // namespace tmix
