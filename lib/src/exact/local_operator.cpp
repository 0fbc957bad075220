#include "exact/local_operator.hpp"

#include "analysis/blocks/row_sum.hpp"
#include "analysis/scalar.hpp"
#include "base/huge_pages.hpp"
#include "tmix/base/parallel.hpp"

namespace tmix {
namespace {

/// The terms of one tile after another: where the entries of each are in a table, and where the
/// numbers are that they multiply.
template <class Real>
class Terms {
 public:
  Terms(const SiteTables& tables, Index first_tile, const Real* in, int width)
      : entries(tables.terms()),
        sources(tables.terms()),
        tables_(tables),
        cursor_(tables, first_tile),
        width_(width),
        here_(in + std::ptrdiff_t{first_tile} * tables.tile * width),
        moved_(width == 1 ? tables.inner_moves.size() : 0) {
    for (int term = tables.outer_terms(); term < tables.terms() && width == 1; ++term) {
      sources[term] = &moved_[(term - tables.outer_terms()) * tables.tile];
    }
  }

  /// Points at the next tile. The sources of inner terms are set only for a single column, which is
  /// copied in the order they need.
  [[gnu::always_inline]] void load() {
    const int shifts = tables_.values - 1, tile = tables_.tile;
    const int* const runs = cursor_.runs.data();
    int* const into = entries.data();
    for (int shift = 0; shift < shifts; ++shift) {
      for (int site = 0, sites = tables_.sites; site < sites; ++site) {
        into[site * shifts + shift] = runs[site] + (shift + 1) * tile;
      }
    }
    const Real* const here = here_;
    const std::ptrdiff_t width = width_;
    for (std::size_t term = 0; term < cursor_.jumps.size(); ++term) {
      sources[term] = here + width * cursor_.jumps[term];
    }
    const int* const moves = tables_.inner_moves.data();
    for (std::size_t i = 0; i < moved_.size(); ++i) moved_[i] = here[moves[i]];
    cursor_.advance();
    here_ += width * tile;
  }

  std::vector<int> entries;
  std::vector<const Real*> sources;

 private:
  const SiteTables& tables_;
  SiteTables::Cursor cursor_;
  int width_;
  const Real* here_;
  std::vector<Real> moved_;
};

template <class Real>
struct TileJob {
  const SiteTables& tables;
  const Real* table;
  const double* diagonal;
  SweepJob<Real> sweep;
};

/// One column: neighbouring states share the lanes.
template <int VectorBytes>
[[gnu::always_inline]] inline void sweep_column(const TileJob<double> job, Index first,
                                                Index last) {
  constexpr int run = 16;
  static_assert(run <= SiteTables::least_tile);
  const int tile = job.tables.tile, count = job.tables.terms();
  Terms terms(job.tables, first, job.sweep.in, 1);
  std::vector<double> results(tile);
  for (std::ptrdiff_t at = std::ptrdiff_t{first} * tile; first < last; ++first, at += tile) {
    terms.load();
    // The last run may overlap the one before, so nothing is written out until all are done.
    for (int next = 0; next < tile; next += run) {
      const int place = std::min(next, tile - run);
      RowSum<double, run, VectorBytes> sum;
      sum.add_products(job.diagonal + at + place, job.sweep.in + at + place);
      for (int term = 0; term < count; ++term) {
        sum.add_products(job.table + place + terms.entries[term], terms.sources[term] + place);
      }
      sum.complete(job.sweep, at + place);
      sum.store(&results[place]);
    }
    std::ranges::copy(results, job.sweep.out + at);
  }
}

template <int Width, int VectorBytes, class Real>
[[gnu::always_inline]] inline void sweep_columns(const TileJob<Real> job, Index first, Index last) {
  const int tile = job.tables.tile, outer = job.tables.outer_terms(), count = job.tables.terms();
  Terms terms(job.tables, first, job.sweep.in, Width);
  const int* const entries = terms.entries.data();
  const Real* const* const sources = terms.sources.data();
  for (std::ptrdiff_t row = std::ptrdiff_t{first} * tile; first < last; ++first, row += tile) {
    terms.load();
    const Real* const here = job.sweep.in + row * Width;
    for (std::ptrdiff_t place = 0; place < tile; ++place) {
      const Real* const table = job.table + place;
      // Two sums hide each other's latency.
      RowSum<Real, Width, VectorBytes> sum, inner;
      inner.add(static_cast<Real>(job.diagonal[row + place]), here + place * Width);
      for (int term = 0; term < outer; ++term) {
        sum.add(table[entries[term]], sources[term] + place * Width);
      }
      const int* move = &job.tables.inner_moves[place];
      for (int term = outer; term < count; ++term, move += tile) {
        inner.add(table[entries[term]], here + std::ptrdiff_t{Width} * *move);
      }
      sum.add(inner);
      sum.complete(job.sweep, (row + place) * Width);
      sum.store(job.sweep.out + (row + place) * Width);
    }
  }
}

constexpr Index tiles_per_sum = 256;

}  // namespace

LocalOperator::LocalOperator(SiteTables tables, Facts law)
    : tables_(std::move(tables)),
      facts_(std::move(law)),
      diagonal_(tables_.states),
      doubles_{tables_.forward, tables_.backward,
               tables_.forward.cwiseProduct(tables_.backward).cwiseSqrt()} {
  for (std::size_t side = 0; side < floats_.size(); ++side) {
    floats_[side] = doubles_[side].cast<float>();
  }
  const Index tile = tables_.tile;
  prefer_huge_pages(diagonal_.data(), diagonal_.size());
  parallel_chunks(tables_.states / tile, tiles_per_sum, [&](Index first, Index last) {
    for (SiteTables::Cursor cursor(tables_, first); first < last; ++first, cursor.advance()) {
      auto holds = diagonal_.segment(Eigen::Index{first} * tile, tile).setZero();
      for (const int run : cursor.runs) holds += tables_.forward.segment(run, tile);
    }
  });
  facts_.reversible = true;
  facts_.work = 1.0 * tables_.states * (tables_.terms() + 1);
  facts_.longest_sum = tables_.terms() + 1;
  facts_.step_error = (facts_.longest_sum + tables_.sites + 6) * unit;
  facts_.describe_holds([this](Index x) { return diagonal_[x]; });
}

template <class Real>
void LocalOperator::sweep_with(const Vector<Real>& table, const Sweep& sweep, const Dense<Real>& in,
                               const Dense<Real>& base, Dense<Real>& out) const {
  const TileJob<Real> job{tables_, table.data(), diagonal_.data(), {sweep, in, base, out}};
  const Index tiles = tables_.states / tables_.tile;
  const auto grain = rows_per_piece(tiles, static_cast<std::int64_t>(facts_.work), in.cols());
  with_width(in, [&]<int Width>(Constant<Width>) {
    parallel_chunks(tiles, grain, [&](Index first, Index last) {
      with_widest_vectors([&]<int Bytes>(Constant<Bytes>) {
        if constexpr (Width == 1) {
          sweep_column<Bytes>(job, first, last);
        } else {
          sweep_columns<Width, Bytes>(job, first, last);
        }
      });
    });
  });
}

void LocalOperator::apply(Side side, const Sweep& sweep, const Dense<double>& in,
                          const Dense<double>& base, Dense<double>& out) const {
  sweep_with(doubles_.at(static_cast<std::size_t>(side)), sweep, in, base, out);
}

void LocalOperator::apply(Side side, const Sweep& sweep, const Dense<float>& in,
                          const Dense<float>& base, Dense<float>& out) const {
  sweep_with(floats_.at(static_cast<std::size_t>(side)), sweep, in, base, out);
}

double LocalOperator::dirichlet_form(const Vector<double>& v, int sign) const {
  using Run = Eigen::Map<const Eigen::ArrayXd>;
  const Index tile = tables_.tile, tiles = tables_.states / tile;
  const Eigen::ArrayXd there = tables_.forward.cwiseSqrt(),
                       back = sign * tables_.backward.cwiseSqrt();
  Vector<double> parts((tiles + tiles_per_sum - 1) / tiles_per_sum);
  parallel_chunks(tiles, tiles_per_sum, [&](Index first, Index last) {
    Terms terms(tables_, first, v.data(), 1);
    Eigen::ArrayXd total = Eigen::ArrayXd::Zero(tile), sum(tile);
    for (Eigen::Index at = Eigen::Index{first} * tile; at < Eigen::Index{last} * tile; at += tile) {
      terms.load();
      const Run here(&v[at], tile);
      sum = Run(&diagonal_[at], tile) * ((1 - sign) * here).square();
      for (int term = 0; term < tables_.terms(); ++term) {
        const int run = terms.entries[term];
        sum += (there.segment(run, tile) * here -
                back.segment(run, tile) * Run(terms.sources[term], tile))
                   .square();
      }
      total += sum;
    }
    parts[first / tiles_per_sum] = total.sum();
  });
  // Each move was met from both ends.
  return parts.sum() / 2;
}

}  // namespace tmix
