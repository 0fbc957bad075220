#include "exact/sliced_steps.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/container_hash/hash.hpp>
#include <unordered_map>

#include "analysis/blocks/flush_subnormals.hpp"

namespace tmix {
namespace {

constexpr int lanes = SlicedSteps::lanes;
using Pack [[gnu::vector_size(lanes * sizeof(double)), gnu::aligned(sizeof(double))]] = double;

struct Pass {
  const Index* offsets;
  const SlicedSteps::Diagonal* diagonals;
  const Pack* entries;
  std::array<const double*, 2> in;
  std::array<double*, 2> out;
};

#ifdef __x86_64__
[[gnu::target_clones("fma", "default")]]
#endif
void step_slices(const Pass& pass, Index first, Index last) {
  const auto* const diagonals = pass.diagonals;
  const Pack* const entries = pass.entries;
  const auto in = pass.in;
  for (Index slice = first; slice < last; ++slice) {
    Pack one = {}, other = {};
    for (Index k = pass.offsets[slice], end = pass.offsets[slice + 1]; k < end; ++k) {
      const auto [source, kind] = diagonals[k];
      one += entries[kind] * *reinterpret_cast<const Pack*>(in[0] + source);
      other += entries[kind] * *reinterpret_cast<const Pack*>(in[1] + source);
    }
    reinterpret_cast<Pack*>(pass.out[0])[slice] = one;
    reinterpret_cast<Pack*>(pass.out[1])[slice] = other;
  }
}

}  // namespace

SlicedSteps::SlicedSteps(const TemperedChain& chain) : size_(chain.size()) {
  constexpr Index used_up = std::numeric_limits<Index>::max();
  using Kind = std::array<int, lanes>;
  std::unordered_map<Kind, Index, boost::hash<Kind>> kinds;
  for (Index top = 0; top < size_; top += lanes) {
    // Merges the rows, each shifted by its lane.
    std::array<std::span<const Index>, lanes> columns;
    std::array<const int*, lanes> formulas{};
    for (int lane = 0; lane < std::min(lanes, size_ - top); ++lane) {
      columns[lane] = chain.predecessors(top + lane);
      formulas[lane] = chain.formulas_into(top + lane).data();
    }
    const auto head = [&](int lane) {
      return columns[lane].empty() ? used_up : columns[lane][0] - lane;
    };
    for (Index source = 0; (source = std::min({head(0), head(1), head(2), head(3)})) != used_up;) {
      Kind kind;
      for (int lane = 0; lane < lanes; ++lane) {
        const bool present = head(lane) == source;
        kind[lane] = present ? *formulas[lane]++ : TemperedChain::zero_formula;
        if (present) columns[lane] = columns[lane].subspan(1);
      }
      // Where the kinds are too many to stay in the cache, sharing them gains nothing.
      constexpr std::size_t max_shared = 200'000;
      const auto next = static_cast<Index>(formulas_.size() / lanes);
      const Index number =
          kinds.size() < max_shared ? kinds.try_emplace(kind, next).first->second : next;
      if (number == next) formulas_.insert(formulas_.end(), kind.begin(), kind.end());
      diagonals_.push_back({lanes + source, number});
    }
    offsets_.push_back(static_cast<Index>(diagonals_.size()));
  }
  chain.context().require_memory(12.0 * static_cast<double>(formulas_.size()),
                                 fmt::format("a stage on {} states", size_));
  entries_.resize(std::ssize(formulas_));
  next_ = laws_.setZero(2, lanes * (std::ssize(offsets_) + 1));
}

void SlicedSteps::load(const std::vector<double>& values, const Dense<double>& laws) {
  parallel_chunks(entries_.size(), 1 << 17, [&](std::int64_t first, std::int64_t last) {
    for (auto k = first; k < last; ++k) entries_[k] = values[formulas_[k]];
  });
  laws_.middleCols(lanes, size_) = laws.transpose();
}

void SlicedSteps::store(Dense<double>& laws) const {
  laws = laws_.middleCols(lanes, size_).transpose();
}

void SlicedSteps::step() {
  const Pass pass{offsets_.data(),
                  diagonals_.data(),
                  reinterpret_cast<const Pack*>(entries_.data()),
                  {&laws_(0, 0), &laws_(1, 0)},
                  {&next_(0, lanes), &next_(1, lanes)}};
  const std::int64_t slices = std::ssize(offsets_) - 1,
                     pieces = 1 + std::ssize(diagonals_) / 40'000;
  parallel_chunks(slices, (slices + pieces - 1) / pieces, [&](Index first, Index last) {
    [[maybe_unused]] const FlushSubnormals flush;
    step_slices(pass, first, last);
  });
  laws_.swap(next_);
}

}  // namespace tmix
