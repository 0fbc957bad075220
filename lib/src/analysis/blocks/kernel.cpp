#include "analysis/blocks/kernel.hpp"

#include <algorithm>
#include <stdexcept>

#include "analysis/blocks/flush_subnormals.hpp"
#include "tmix/base/parallel.hpp"

namespace tmix {
namespace {

/// A machine vector, or a lone number, of which Width/lanes make up a row of a block.
template <class Real, int Lanes>
struct Pack {
  using Type [[gnu::vector_size(Lanes * sizeof(Real))]] = Real;
};
template <class Real>
struct Pack<Real, 1> {
  using Type = Real;
};

template <class Real>
struct Job {
  Rows rows;
  Sweep sweep;
  const Real* in;
  const Real* base;
  Real* out;
};

template <class Real, int Width, int VectorBytes>
[[gnu::always_inline]] inline void sweep_rows(const Job<Real>& job, Index first, Index last) {
  constexpr int lanes = std::min<int>(Width, VectorBytes / sizeof(Real));
  constexpr std::ptrdiff_t packs = Width / lanes;
  using V = typename Pack<Real, lanes>::Type;
  const auto* const in = reinterpret_cast<const V*>(job.in);
  const auto* const base = reinterpret_cast<const V*>(job.base);
  auto* const out = reinterpret_cast<V*>(job.out);
  const auto [offsets, columns, values] = job.rows;
  const Real of_product = job.sweep.product, of_input = job.sweep.input,
             of_output = job.sweep.output, of_base = job.sweep.base;

  for (Index row = first; row < last; ++row) {
    V sum[packs] = {};
    Index k = offsets[row];
    const Index end = offsets[row + 1];
    if constexpr (packs == 1) {
      // A second sum hides the latency of the first.
      V other = {};
      for (; k + 1 < end; k += 2) {
        sum[0] += static_cast<Real>(values[k]) * in[columns[k]];
        other += static_cast<Real>(values[k + 1]) * in[columns[k + 1]];
      }
      sum[0] += other;
    }
    for (; k < end; ++k) {
      const auto entry = static_cast<Real>(values[k]);
      const V* const from = in + columns[k] * packs;
      for (int p = 0; p < packs; ++p) sum[p] += entry * from[p];
    }
    const std::ptrdiff_t at = row * packs;
    for (int p = 0; p < packs; ++p) sum[p] *= of_product;
    const auto add = [&](Real coefficient, const V* block) __attribute__((always_inline)) {
      if (coefficient == 0) return;
      for (int p = 0; p < packs; ++p) sum[p] += coefficient * block[at + p];
    };
    add(of_input, in);
    add(of_output, out);
    add(of_base, base);
    for (int p = 0; p < packs; ++p) out[at + p] = sum[p];
  }
}

#ifdef __x86_64__
template <class Real, int Width>
[[gnu::target("avx2,fma")]] void sweep_rows_avx2(const Job<Real>& job, Index first, Index last) {
  sweep_rows<Real, Width, 32>(job, first, last);
}
#endif

template <class Real, int Width>
void sweep_rows_dispatched(const Job<Real>& job, Index first, Index last) {
#ifdef __x86_64__
  const FlushSubnormals flush;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    sweep_rows_avx2<Real, Width>(job, first, last);
  } else {
    sweep_rows<Real, Width, 16>(job, first, last);
  }
#else
  sweep_rows<Real, Width, 16>(job, first, last);
#endif
}

template <class Real>
auto kernel_for(Eigen::Index width) {
  if constexpr (std::is_same_v<Real, float>) {
    if (width == 32) return &sweep_rows_dispatched<Real, 32>;
  } else {
    if (width == 1) return &sweep_rows_dispatched<Real, 1>;
    if (width == 4) return &sweep_rows_dispatched<Real, 4>;
    if (width == 16) return &sweep_rows_dispatched<Real, 16>;
  }
  throw std::logic_error("no kernel for this width of block");
}

}  // namespace

template <class Real>
void sweep_block(const Rows& rows, const Sweep& sweep, const Dense<Real>& in,
                 const Dense<Real>& base, Dense<Real>& out) {
  const auto kernel = kernel_for<Real>(in.cols());
  const Job<Real> job{rows, sweep, in.data(), base.data(), out.data()};
  // Pieces of about 50 µs: enough to pay for a task, and small enough to share out.
  const std::int64_t entries_per_piece = in.cols() >= 16 ? 24'000 : 48'000;
  const std::int64_t entries = std::max(rows.offsets[in.rows()], 1);
  const std::int64_t pieces = std::clamp<std::int64_t>(entries / entries_per_piece, 1, 1024);
  parallel_chunks(in.rows(), (in.rows() + pieces - 1) / pieces,
                  [&](Index first, Index last) { kernel(job, first, last); });
}

template void sweep_block(const Rows&, const Sweep&, const Dense<double>&, const Dense<double>&,
                          Dense<double>&);
template void sweep_block(const Rows&, const Sweep&, const Dense<float>&, const Dense<float>&,
                          Dense<float>&);

}  // namespace tmix
