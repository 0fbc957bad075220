#pragma once

#include <cstddef>

// The few OpenBLAS routines in use. Distributions put its headers in different places, while these
// signatures are fixed. Trailing size_t arguments are the lengths of Fortran's strings.

extern "C" {
void openblas_set_num_threads(int threads);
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

/// Call before any routine above. A threaded OpenBLAS would compete with the library's own threads,
/// and round differently with their number.
inline void use_serial_blas() {
  [[maybe_unused]] static const bool done = (openblas_set_num_threads(1), true);
}

}  // namespace tmix
