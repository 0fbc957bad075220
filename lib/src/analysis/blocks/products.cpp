#include "analysis/blocks/products.hpp"

#include "analysis/blocks/blas.hpp"
#include "tmix/base/parallel.hpp"

namespace tmix {
namespace {

/// c ← op(a) b + keep · c.
void gemm(bool transpose_a, const ConstView<double>& a, const ConstView<double>& b, double keep,
          View<double> c) {
  constexpr int row_major = 101, plain = 111, transposed = 112;
  if (c.size() == 0) return;
  use_serial_blas();
  const auto stride = [](const auto& m) {
    return std::max<int>({1, int(m.cols()), int(m.outerStride())});
  };
  cblas_dgemm(row_major, transpose_a ? transposed : plain, plain, c.rows(), c.cols(), b.rows(), 1,
              a.data(), stride(a), b.data(), stride(b), keep, c.data(), stride(c));
}

void tiled_gemm(const ConstView<double>& a, const ConstView<double>& b, double keep,
                View<double> c) {
  const Eigen::Index width = 1024;
  const Eigen::Index height = std::max<Eigen::Index>(
      192, 2'000'000 / std::max<Eigen::Index>(1, b.rows() * std::min(width, b.cols())));
  const Eigen::Index across = (c.cols() + width - 1) / width;
  parallel_for(across * ((c.rows() + height - 1) / height), [&](std::int64_t tile) {
    const Eigen::Index top = tile / across * height, left = tile % across * width;
    const Eigen::Index rows = std::min(height, c.rows() - top);
    const Eigen::Index cols = std::min(width, c.cols() - left);
    gemm(false, a.middleRows(top, rows), b.middleCols(left, cols), keep,
         c.block(top, left, rows, cols));
  });
}

/// into += factor × from.
template <class S>
void add_multiple(const S& factor, const S* from, S* into, Eigen::Index count) {
  if (factor == 0) return;
  S term = 0;
  for (Eigen::Index j = 0; j < count; ++j) {
    term = factor;
    term *= from[j];
    into[j] += term;
  }
}

}  // namespace

template <class S>
void add_product(const ConstView<S>& a, const ConstView<S>& b, View<S> c) {
  if constexpr (is_double<S>) {
    tiled_gemm(a, b, 1, c);
  } else {
    parallel_chunks(c.rows(), 1 + 2000 / (1 + b.size()), [&](Index first, Index last) {
      for (Index i = first; i < last; ++i) {
        for (Index k = 0; k < a.cols(); ++k) {
          add_multiple(a.coeffRef(i, k), b.row(k).data(), c.row(i).data(), c.cols());
        }
      }
    });
  }
}

template <class S>
Dense<S> product(const ConstView<S>& a, const ConstView<S>& b) {
  Dense<S> c(a.rows(), b.cols());  // Wide and Rational start at 0.
  if constexpr (is_double<S>) {
    tiled_gemm(a, b, 0, c);
  } else {
    add_product<S>(a, b, c);
  }
  return c;
}

Dense<double> inner_products(const ConstView<double>& a, const ConstView<double>& b) {
  const Eigen::Index grain = std::max<Eigen::Index>(2048, a.rows() / 64);
  std::vector<Dense<double>> parts((a.rows() + grain - 1) / grain,
                                   Dense<double>(a.cols(), b.cols()));
  parallel_chunks(a.rows(), grain, [&](Index first, Index last) {
    gemm(true, a.middleRows(first, last - first), b.middleRows(first, last - first), 0,
         parts[first / grain]);
  });
  Dense<double> total = Dense<double>::Zero(a.cols(), b.cols());
  for (const Dense<double>& part : parts) total += part;
  return total;
}

template <class S>
Dense<S> sparse_product(const Sparse<S>& a, const Dense<S>& b) {
  Dense<S> c = Dense<S>::Zero(a.rows(), b.cols());
  const Eigen::Index grain = 1 + (is_double<S> ? 20'000 : 400) / (1 + b.cols());
  parallel_chunks(a.rows(), grain, [&](Index first, Index last) {
    for (Index i = first; i < last; ++i) {
      for_row(a, i, [&](Index k, const S& entry) {
        add_multiple(entry, b.row(k).data(), c.row(i).data(), c.cols());
      });
    }
  });
  return c;
}

#define TMIX_INSTANTIATE(S)                                                        \
  template void add_product<S>(const ConstView<S>&, const ConstView<S>&, View<S>); \
  template Dense<S> product<S>(const ConstView<S>&, const ConstView<S>&);          \
  template Dense<S> sparse_product(const Sparse<S>&, const Dense<S>&);
TMIX_FOR_EACH_SCALAR(TMIX_INSTANTIATE)

}  // namespace tmix
