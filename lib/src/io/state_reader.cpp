#include "tmix/io/state_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <span>
#include <unordered_map>
#include <utility>

#include "io/delimited_text.hpp"
#include "tmix/analysis/source.hpp"
#include "tmix/base/error.hpp"
#include "tmix/io/number_reader.hpp"

namespace tmix {
namespace {

/// The values in `[0, 1]`, `0.0 1.0` or `(False, True)`, as 0 and 1 are written in a name.
std::vector<std::string> site_values(const std::string& text) {
  std::vector<std::string> values;
  for (const std::string& token :
       boost::tokenizer(text, boost::char_separator<char>(" \t,;|()[]{}\"'"))) {
    // integer_in() wants a point before an exponent.
    std::string decimal = token;
    const std::size_t mark = decimal.find_first_of(".eE");
    if (mark != std::string::npos && decimal[mark] != '.') decimal.insert(mark, ".0");
    std::optional<std::int64_t> number = integer_in(decimal);
    if (is_one_of(token, {"true", "false"})) number = is_one_of(token, {"true"});
    const bool digits = token.find_first_not_of("0123456789") == std::string::npos;
    values.push_back(number && !digits ? std::to_string(*number) : token);
  }
  return values;
}

/// Finds states however their sites are separated, and remembers each spelling.
class StateFinder {
 public:
  explicit StateFinder(const Source& source)
      : source_(source), sites_(site_values(source.name(0)).size()) {}

  /// Throws InputError, saying why, if there is no such state.
  Index find(const std::string& text) {
    if (const auto known = known_.find(text); known != known_.end()) return known->second;
    return known_[text] = look_up(text);
  }

  Index find(const std::string& text, const TextFile& file, std::string_view row) {
    try {
      return find(text);
    } catch (const InputError& error) {
      file.fail(row, error.what());
    }
  }

  bool is_state(const std::string& text) {
    try {
      return find(text) >= 0;
    } catch (const InputError&) {
      return false;
    }
  }

 private:
  Index look_up(const std::string& text) const {
    try {
      return source_.find(text);
    } catch (const InputError&) {
      const std::vector<std::string> values = site_values(text);
      if (values.empty()) throw;
      const bool run_together = values.size() == 1 && sites_ > 1 && values[0].size() == sites_;
      return source_.find(run_together ? fmt::format("{}", fmt::join(values[0], ","))
                                       : fmt::format("{}", fmt::join(values, ",")));
    }
  }

  const Source& source_;
  std::size_t sites_;
  std::unordered_map<std::string, Index> known_;
};

/// The cells that are not empty, with spaces between, which suits both names and site values.
std::string joined(std::span<const std::string_view> cells) {
  std::string text;
  for (const std::string_view cell : cells) {
    if (!cell.empty()) text.append(text.empty() ? "" : " ").append(cell);
  }
  return text.find_first_of("\"'") == std::string::npos ? text : name_in(text);
}

/// What the rows above the first state say of the columns.
struct TraceLayout {
  std::size_t first_row = 0;
  std::optional<std::size_t> run, step;
  /// Those that hold the state; all of them if it is empty.
  std::vector<std::size_t> state;
  std::size_t needed_cells = 0;
  /// The last column is the state, whose commas may have been left unquoted.
  bool last_holds_rest = false;

  TraceLayout(const DelimitedText& text, StateFinder& states) {
    constexpr std::size_t most_headings = 4;
    for (bool named = false; !named && first_row + 1 < text.size() && first_row < most_headings;) {
      const Cells cells = text.cells(first_row);
      const auto is_value = [&](std::string_view cell) {
        const std::vector<std::string> values = site_values(std::string(cell));
        return !values.empty() && text.is_number(values[0]);
      };
      if (std::ranges::any_of(cells, is_value) || states.is_state(joined(cells))) break;
      named = read_header(cells);
      if (!named) {
        text.file().notice(fmt::format("line {} is taken as a heading, not a state",
                                       text.file().line_of(text.row(first_row))));
      }
      ++first_row;
    }
  }

 private:
  /// True if a column is headed `state`.
  bool read_header(const Cells& cells) {
    run = step = std::nullopt;
    state.clear();
    std::optional<std::size_t> named;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (is_one_of(cells[i], {"state", "states"})) {
        named = i;
      } else if (is_one_of(cells[i], {"run", "chain"})) {
        run = i;
      } else if (is_one_of(cells[i], {"step", "t", "time", "iteration", "iter"})) {
        step = i;
      } else if (!is_one_of(cells[i], {"", "index", "cost", "energy"})) {
        state.push_back(i);
      }
    }
    if (named) state = {*named};
    // One heading may stand over all the sites.
    if (filled(cells) == 1 && !cells[0].empty()) state.clear();
    if (state.empty()) run = step = std::nullopt;
    needed_cells =
        state.empty() ? 0 : 1 + std::max({state.back(), run.value_or(0), step.value_or(0)});
    last_holds_rest = named && *named + 1 == cells.size();
    return named.has_value();
  }
};

/// A chain whose states have no sites may have its whole path on one line.
std::optional<Trace> read_single_line(const DelimitedText& text, StateFinder& states) {
  if (text.size() > 1) return std::nullopt;
  const std::string row(text.row(0));
  if (states.is_state(row)) return std::nullopt;
  const std::vector<std::string> names = site_values(row);
  if (names.size() < 2 || !states.is_state(names[0])) states.find(row, text.file(), text.row(0));
  Trace trace;
  for (std::size_t i = 1; i < names.size(); ++i) {
    trace.moves.push_back(
        {states.find(names[i - 1]), states.find(names[i], text.file(), text.row(0))});
  }
  return trace;
}

}  // namespace

Trace read_trace(const TextFile& file, const Source& source) {
  const DelimitedText text(file);
  StateFinder states(source);
  if (auto trace = read_single_line(text, states)) return *std::move(trace);
  const TraceLayout layout(text, states);

  struct Last {
    Index state;
    std::int64_t step;
  };
  std::unordered_map<std::int64_t, Last> runs;
  std::optional<std::int64_t> stride;
  Trace trace;
  std::vector<const char*> places;
  Cells cells, chosen;
  for (std::size_t i = layout.first_row; i < text.size(); ++i) {
    const std::string_view row = text.row(i);
    text.split(i, cells);
    if (cells.size() < layout.needed_cells)
      file.fail(row, "the row has fewer cells than the header");
    chosen.clear();
    for (const std::size_t column : layout.state) chosen.push_back(cells[column]);
    if (layout.state.empty() || layout.last_holds_rest) {
      chosen.insert(chosen.end(), cells.begin() + static_cast<long>(layout.needed_cells),
                    cells.end());
    }
    const auto step = layout.step ? integer_in(cells[*layout.step]) : 0;
    if (!step || *step < 0) file.fail(row, "the step is not a whole number");
    const auto number = layout.run ? integer_in(cells[*layout.run]) : 0;
    if (!number) file.fail(row, "the run is not a whole number");
    const Last now{states.find(joined(chosen), file, row), *step};
    const auto [run, is_new] = runs.try_emplace(*number, now);
    const Last last = std::exchange(run->second, now);
    // Steps that go back begin another run.
    if (is_new || now.step < last.step) continue;
    if (layout.step) {
      const std::int64_t gap = now.step - last.step;
      if (gap == 0 || gap != stride.value_or(gap)) {
        file.fail(row, fmt::format("step {} follows step {}; the steps of a run must rise evenly",
                                   now.step, last.step));
      }
      stride = gap;
    }
    trace.moves.push_back({last.state, now.state});
    places.push_back(row.data());
  }
  if (trace.moves.empty()) file.fail("a trace needs at least two states of one run");
  trace.stride = stride.value_or(1);
  trace.place = [file, places = std::move(places)](std::size_t move) {
    return fmt::format("{}, line {}", file.name(), file.line_of({places[move], 0}));
  };
  return trace;
}

std::vector<Rational> read_state_values(const TextFile& file, const Source& source) {
  const DelimitedText text(file);
  const auto n = static_cast<std::size_t>(source.size());
  StateFinder states(source);
  std::vector<Rational> values(n);
  std::vector<bool> given(n);
  const auto give = [&](const std::string& name, std::string_view place, std::string_view cell) {
    const Index state = states.find(name, file, place);
    if (given[state]) file.fail(place, fmt::format("the state '{}' is given twice", name));
    given[state] = true;
    values[state] = text.exact(cell);
  };
  const auto filled_cells = [&](std::size_t i) {
    Cells cells = text.cells(i);
    std::erase(cells, "");
    if (cells.empty()) file.fail(text.row(i), "expected a number");
    return cells;
  };

  const Cells last = filled_cells(text.size() - 1);
  const Cells above = text.size() > 1 ? filled_cells(text.size() - 2) : Cells{};
  const auto names_state = [&](std::string_view cell) { return states.is_state(name_in(cell)); };
  if (last.size() == n && above.size() == n && n > 1 && std::ranges::all_of(above, names_state) &&
      (n > 2 || !text.is_number(above[1]))) {
    for (std::size_t i = 0; i < n; ++i) give(name_in(above[i]), above[i], last[i]);
  } else if (last.size() > 1 && text.size() >= n && n > 1 &&
             std::ranges::any_of(above,
                                 [&](std::string_view cell) { return text.is_number(cell); })) {
    bool names_last = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
      Cells cells = filled_cells(i);
      if (names_last) std::rotate(cells.begin(), cells.begin() + 1, cells.end());
      if (i + n < text.size() && !text.is_number(cells.back())) {
        names_last = cells.size() > 1 && is_one_of(cells.back(), {"state"});
      } else {
        give(joined({cells.begin(), cells.end() - 1}), text.row(i), cells.back());
      }
    }
  } else if (text.size() > 2 && is_one_of(filled_cells(0).front(), {"state"})) {
    file.fail(text.row(text.size() - 1), "expected a state and its number");
  } else {
    values = read_numbers(file);
    if (values.size() != n) {
      file.fail(fmt::format("there are {} numbers, but the chain has {} states", values.size(), n));
    }
  }
  return values;
}

}  // namespace tmix
