#include "tmix/io/matrix_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "base/huge_pages.hpp"
#include "io/entries.hpp"
#include "tmix/analysis/matrix_source.hpp"
#include "tmix/base/parallel.hpp"

namespace tmix {
namespace {

constexpr double silent_miss = 1.001e-12;
constexpr double largest_miss = 0.02 + silent_miss;
/// The quotient of two doubles of such sizes is a double. Other rows are divided as fractions.
constexpr double moderate = 1e130;

/// A file's non-zero entries, by row and then by column.
class Rows {
 public:
  explicit Rows(Entries entries) : entries_(std::move(entries)) {}

  Index size() const { return static_cast<Index>(entries_.names.size()); }
  const std::vector<std::string>& names() const { return entries_.names; }

  /// Sorts the entries, after exchanging rows and columns if asked, and reads their values.
  void arrange(bool transpose) {
    auto& links = entries_.links;
    for (Link& link : links) {
      if (transpose) std::swap(link.from, link.to);
    }
    starts_.assign(size() + 1, 0);
    for (const Link& link : links) ++starts_[link.from + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    if (!std::ranges::is_sorted(links, {}, &Link::from)) {
      std::vector<Link> sorted(links.size());
      std::vector<Index> next = starts_;
      for (const Link& link : links) sorted[next[link.from]++] = link;
      links.swap(sorted);
    }
    values_ = huge_vector<double>(links.size());
    sums_.resize(size());
    parallel_chunks(size(), 64, [&](Index first, Index last) {
      for (Index row = first; row < last; ++row) read_row(row);
    });
    // The first fault in the file is reported, whichever thread met it.
    for (std::size_t i = 0; i < links.size(); ++i) {
      if (values_[i] >= 0) continue;
      entries_.reader.exact(links[i].value);
      entries_.reader.file().fail(
          links[i].value,
          fmt::format("row {} has the negative entry {} in column {}; a probability is from 0 to 1",
                      label(links[i].from), links[i].value, label(links[i].to)));
    }
  }

  /// The first row that misses 1 by more than 1e-12 or, if `rounded`, by more than its rounding.
  std::optional<Index> first_off(bool rounded) const {
    for (Index row = 0; row < size(); ++row) {
      if (miss(row) > silent_miss && (!rounded || miss(row) > rounding(row))) return row;
    }
    return std::nullopt;
  }

  void mention_rescaling(std::string_view lines) const {
    Index worst = 0;
    Index count = 0;
    for (Index row = 0; row < size(); ++row) {
      count += miss(row) > silent_miss ? 1 : 0;
      if (miss(row) > miss(worst)) worst = row;
    }
    entries_.reader.file().notice(
        fmt::format("{} of the {} {} sum to 1 only up to rounding and were rescaled; the furthest, "
                    "{}, sums to {:.13g}",
                    count, size(), lines, label(worst), sums_[worst]));
  }

  void require_no_zero_row() const {
    const auto zero = std::ranges::find(sums_, 0.0);
    if (zero == sums_.end()) return;
    entries_.reader.file().fail(
        fmt::format("row {} is all zero; if the state is absorbing, put 1 on its diagonal",
                    label(static_cast<Index>(zero - sums_.begin()))));
  }

  [[noreturn]] void fail_sum(Index row) const {
    entries_.reader.file().fail(
        links_of(row)[0].value,
        fmt::format("row {} sums to {:.13g}, not 1; correct it or, if these are counts or weights, "
                    "pass --normalize to divide each row by its sum",
                    label(row), sums_[row]));
  }

  Sparse<double> rounded() const {
    return assemble<double>([&](Index row, std::vector<double>& shares) {
      const std::span values(values_.data() + starts_[row], values_.data() + starts_[row + 1]);
      if (std::ranges::all_of(
              values, [](double x) { return x == 0 || (x > 1 / moderate && x < moderate); })) {
        for (const double value : values) shares.push_back(value / sums_[row]);
        return;
      }
      for (const Rational& share : exact_shares(row)) shares.push_back(Weight{share}.to<double>());
    });
  }

  Sparse<Rational> exact() const {
    return assemble<Rational>([&](Index row, auto& shares) { shares = exact_shares(row); });
  }

 private:
  std::span<const Link> links_of(Index row) const {
    return {entries_.links.data() + starts_[row], entries_.links.data() + starts_[row + 1]};
  }
  double miss(Index row) const { return std::abs(sums_[row] - 1); }
  std::string label(Index state) const { return fmt::format("'{}'", entries_.names[state]); }

  void read_row(Index row) {
    const auto links = entries_.links.begin();
    const std::span own(links + starts_[row], links + starts_[row + 1]);
    if (!std::ranges::is_sorted(own, {}, &Link::to)) std::ranges::sort(own, {}, &Link::to);
    long double sum = 0;
    for (Index i = starts_[row]; i < starts_[row + 1]; ++i) {
      sum += values_[i] = links[i].value.empty() ? 1 : entries_.reader.approximate(links[i].value);
    }
    sums_[row] = static_cast<double>(sum);
  }

  /// How far rounding, to the printed digits or to single precision, can move the row's sum.
  double rounding(Index row) const {
    const auto links = links_of(row);
    double printed = 0;
    double finest = 0;
    for (const Link& link : links) {
      const double place = link.value.empty() ? 0 : entries_.reader.last_place(link.value);
      printed += place / 2;
      if (place > 0 && (finest == 0 || place < finest)) finest = place;
    }
    if (entries_.dense && sums_[row] < 1) printed += finest / 2 * (size() - std::ssize(links));
    const double single = 0x1p-23 * (1 + std::sqrt(links.size()));
    return std::min(printed + single, largest_miss);
  }

  std::vector<Rational> exact_shares(Index row) const {
    std::vector<Rational> shares;
    Rational sum = 0;
    for (const Link& link : links_of(row)) {
      sum +=
          shares.emplace_back(link.value.empty() ? Rational(1) : entries_.reader.exact(link.value));
    }
    for (Rational& share : shares) share /= sum;
    return shares;
  }

  /// An entry listed twice leaves a stored zero, which MatrixSource drops.
  template <class S>
  Sparse<S> assemble(const auto& shares_of) const {
    Sparse<S> matrix(size(), size());
    matrix.resizeNonZeros(std::ssize(values_));
    std::ranges::copy(starts_, matrix.outerIndexPtr());
    parallel_chunks(size(), 64, [&](Index first, Index last) {
      std::vector<S> shares;
      for (Index row = first; row < last; ++row) {
        shares.clear();
        shares_of(row, shares);
        const auto links = links_of(row);
        for (std::size_t k = 0; k < links.size(); ++k) {
          if (k + 1 < links.size() && links[k + 1].to == links[k].to) {
            shares[k + 1] += std::exchange(shares[k], 0);
          }
          matrix.innerIndexPtr()[starts_[row] + k] = links[k].to;
          matrix.valuePtr()[starts_[row] + k] = std::move(shares[k]);
        }
      }
    });
    return matrix;
  }

  Entries entries_;
  std::vector<Index> starts_;
  std::vector<double> values_;
  std::vector<double> sums_;
};

/// Leaves `rows` the way round in which they sum to 1, or throws.
void orient(const TextFile& file, Rows& rows, bool may_transpose) {
  if (!rows.first_off(false)) return;
  const auto bad_row = rows.first_off(true);
  if (may_transpose) {
    rows.arrange(true);
    // Columns that sum to 1 as they stand win over rows that do so only up to rounding.
    if (!rows.first_off(bad_row.has_value())) {
      file.notice("the columns sum to 1 and the rows do not, so the matrix is read transposed");
      if (rows.first_off(false)) rows.mention_rescaling("columns");
      return;
    }
    rows.arrange(true);
  }
  rows.require_no_zero_row();
  if (bad_row) rows.fail_sum(*bad_row);
  rows.mention_rescaling("rows");
}

}  // namespace

std::shared_ptr<const Source> read_matrix(const TextFile& file, const MatrixOptions& options) {
  const auto rows = std::make_shared<Rows>(read_entries(file, options.layout));
  rows->arrange(options.transpose);
  if (options.normalize) {
    rows->require_no_zero_row();
  } else {
    orient(file, *rows, !options.transpose);
  }
  // Not make_shared, which would copy the matrix: Eigen 3.4 cannot move one.
  return std::shared_ptr<const Source>(new MatrixSource(
      rows->rounded(), [rows] { return rows->exact(); }, rows->names()));
}

}  // namespace tmix
