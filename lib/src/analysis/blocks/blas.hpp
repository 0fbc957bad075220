#pragma once

#include <cstddef>
#include <mutex>

// The few OpenBLAS routines in use. Distributions put its headers in different places, while these
// signatures are fixed. Trailing size_t arguments are the lengths of Fortran's strings.

extern "C" {
int openblas_get_parallel();
void openblas_set_num_threads(int threads);
int openblas_get_num_threads();
void cblas_dgemm(int layout, int transpose_a, int transpose_b, int m, int n, int k, double alpha,
                 const double* a, int lda, const double* b, int ldb, double beta, double* c,
                 int ldc);
void cblas_sgemm(int layout, int transpose_a, int transpose_b, int m, int n, int k, float alpha,
                 const float* a, int lda, const float* b, int ldb, float beta, float* c, int ldc);
void dsyevd_(const char* vectors, const char* triangle, const int* n, double* a, const int* lda,
             double* values, double* work, const int* work_size, int* iwork, const int* iwork_size,
             int* info, std::size_t, std::size_t);
void dgeevx_(const char* balance, const char* left, const char* right, const char* sense,
             const int* n, double* a, const int* lda, double* re, double* im, double* vl,
             const int* ldvl, double* vr, const int* ldvr, int* low, int* high, double* scale,
             double* norm, double* value_rcond, double* vector_rcond, double* work,
             const int* work_size, int* iwork, int* info, std::size_t, std::size_t, std::size_t,
             std::size_t);
}

namespace tmix {

/// Hold the result while calling any routine above.
///
/// A threaded OpenBLAS is kept to one thread, or it would compete with the library's own threads
/// and round differently with their number. A serial one may be built without locks, as Debian's
/// is. Two calls at once can then share a buffer and give wrong products, so they take turns.
[[nodiscard]] inline std::unique_lock<std::mutex> use_blas() {
  static const bool threaded = [] {
    // Setting the number would restart threads that the program has stopped.
    if (openblas_get_num_threads() != 1) openblas_set_num_threads(1);
    return openblas_get_parallel() != 0;
  }();
  static std::mutex turn;
  return threaded ? std::unique_lock<std::mutex>() : std::unique_lock(turn);
}

}  // namespace tmix
