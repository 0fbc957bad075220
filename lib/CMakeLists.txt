find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_path(SPECTRA_INCLUDE_DIR Spectra/SymEigsSolver.h REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(GMPXX_LIBRARY gmpxx REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)
find_library(NAUTY_LIBRARY nauty REQUIRED)
# The serial build is preferred: tmix shares out the work itself, and idle BLAS threads spin.
find_library(OPENBLAS_LIBRARY openblas PATH_SUFFIXES openblas-serial REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(tmix STATIC ${sources})
add_library(tmix::tmix ALIAS tmix)
target_compile_features(tmix PUBLIC cxx_std_20)
target_include_directories(tmix PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
target_include_directories(tmix SYSTEM PRIVATE ${SPECTRA_INCLUDE_DIR})
# A fixed alignment lets code built with and without -march=native share Eigen objects.
target_compile_definitions(tmix PUBLIC EIGEN_MAX_ALIGN_BYTES=64)
target_link_libraries(tmix
  PUBLIC Eigen3::Eigen fmt::fmt ${MPFR_LIBRARY} ${GMPXX_LIBRARY} ${GMP_LIBRARY}
  PRIVATE Boost::headers TBB::tbb ${OPENBLAS_LIBRARY} ${NAUTY_LIBRARY})
