#include "io/links.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <boost/algorithm/string/case_conv.hpp>
#include <unordered_map>
#include <utility>

#include "base/huge_pages.hpp"
#include "io/link_layout.hpp"
#include "tmix/base/parallel.hpp"

namespace tmix {
namespace {

/// The `to` of a name that is alone on its row.
constexpr Index nothing = -1;

void renumber(Links& list, const std::vector<Index>& rank) {
  for (auto& [from, to, value] : list.links) {
    from = rank[from];
    if (to != nothing) to = rank[to];
  }
}

/// Numbers the names on all cores, if they are all integers of moderate size, as they are in most
/// large files.
bool read_numbered(const LinkLayout& layout, Links& list) {
  const auto most =
      static_cast<std::int64_t>(std::min<std::size_t>(8 * layout.size() + 1000, 1 << 30));
  std::atomic<bool> numbered = true;
  for_rows(layout.size(), [&](std::size_t first, std::size_t last) {
    const auto number = [&](std::string_view name) {
      const std::int64_t value = integer_in(name).value_or(-1);
      if (value < 0 || value >= most) numbered = false;
      return static_cast<Index>(value);
    };
    Cells cells;
    for (std::size_t i = first; i < last && numbered; ++i) {
      const auto [from, to, value] = layout.row(i, cells);
      list.links[i] = {number(from), to.empty() ? nothing : number(to), value};
    }
  });
  if (!numbered) return false;
  // First whether each number is used, and then its position among those that are.
  std::vector<Index> rank;
  for (const auto& [from, to, value] : list.links) {
    if (std::max(from, to) >= std::ssize(rank)) rank.resize(std::max(from, to) + 1);
    rank[from] = rank[to == nothing ? from : to] = 1;
  }
  list.names.reserve(std::ranges::count(rank, 1));
  for (std::size_t value = 0; value < rank.size(); ++value) {
    if (std::exchange(rank[value], list.names.size()) == 1)
      list.names.push_back(std::to_string(value));
  }
  if (rank.size() == list.names.size()) return true;
  renumber(list, rank);
  return true;
}

/// If all the names are integers, 1 and 1.0 are one name.
void read_named(const LinkLayout& layout, Links& list) {
  // Short keys lie in the table's own nodes, which is quicker than looking back into the file.
  std::unordered_map<std::string, Index> known;
  known.reserve(layout.size() / 4);
  const auto number = [&](std::string_view name) {
    const auto [entry, is_new] =
        known.try_emplace(std::string(name), static_cast<Index>(list.names.size()));
    if (is_new) list.names.push_back(name_in(name));
    return entry->second;
  };
  Cells cells;
  for (std::size_t i = 0; i < layout.size(); ++i) {
    const auto [from, to, value] = layout.row(i, cells);
    list.links[i] = {number(from), to.empty() ? nothing : number(to), value};
  }
  if (!std::ranges::all_of(list.names, [](auto& name) { return integer_in(name).has_value(); }))
    return;
  for (std::string& name : list.names) name = std::to_string(integer_in(name).value_or(0));
  order_numbered_names(list);
}

void mention_lookalikes(const TextFile& file, const std::vector<std::string>& names) {
  std::unordered_map<std::string, const std::string*> known;
  for (const std::string& name : names) {
    if (name.size() < 2 || integer_in(name)) continue;
    const auto [entry, is_new] = known.try_emplace(
        boost::to_lower_copy(name.substr(0, name.find_last_not_of('.') + 1)), &name);
    if (is_new) continue;
    return file.notice(
        fmt::format("'{}' and '{}' are read as different names", *entry->second, name));
  }
}

}  // namespace

Links read_links(const DelimitedText& text) {
  const LinkLayout layout(text);
  if (layout.size() == 0) text.file().fail("the file has a header and no data");
  Links list{.reader = text, .links = huge_vector<Link>(layout.size())};
  if (!read_numbered(layout, list)) {
    read_named(layout, list);
    mention_lookalikes(text.file(), list.names);
  }
  const auto lone = std::ranges::find(list.links, nothing, &Link::to);
  if (lone == list.links.end()) return list;
  if (!layout.has_header() && !integer_in(list.names[lone->from])) {
    text.file().notice(fmt::format("line {} has only '{}', which is read as a name with no links",
                                   text.file().line_of(lone->value), list.names[lone->from]));
  }
  std::erase_if(list.links, [](const Link& link) { return link.to == nothing; });
  return list;
}

void order_numbered_names(Links& list) {
  std::vector<std::pair<std::int64_t, Index>> order;
  for (const std::string& name : list.names) {
    const auto integer = integer_in(name);
    if (!integer) return;
    order.emplace_back(*integer, order.size());
  }
  std::ranges::sort(order);
  std::vector<Index> rank(order.size());
  std::vector<std::string> names;
  for (const auto& [integer, old] : order) {
    if (names.empty() || names.back() != list.names[old])
      names.push_back(std::move(list.names[old]));
    rank[old] = static_cast<Index>(names.size() - 1);
  }
  list.names = std::move(names);
  renumber(list, rank);
}

void for_rows(std::size_t rows, const std::function<void(std::size_t, std::size_t)>& read) {
  constexpr std::int64_t grain = 1 << 15;
  std::vector<std::exception_ptr> failures(rows / grain + 1);
  parallel_chunks(static_cast<std::int64_t>(rows), grain,
                  [&](std::int64_t first, std::int64_t last) {
                    try {
                      read(first, last);
                    } catch (const InputError&) {
                      failures[first / grain] = std::current_exception();
                    }
                  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace tmix
