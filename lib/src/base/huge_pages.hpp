#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tmix {

/// Advises huge pages for a large array that has not been touched yet. That saves most of its page
/// faults, and of the TLB misses of reading it at random.
template <class T>
void prefer_huge_pages(T* data, std::ptrdiff_t count) {
  constexpr std::size_t page = 4096, worthwhile = 4 << 20;
  const std::size_t bytes = count * sizeof(T);
  if (bytes < worthwhile) return;
  const std::size_t skip = page - reinterpret_cast<std::uintptr_t>(data) % page;
  madvise(reinterpret_cast<char*>(data) + skip, (bytes - skip) / page * page, MADV_HUGEPAGE);
}

/// `count` zeros, in huge pages if that is worthwhile.
template <class T>
std::vector<T> huge_vector(std::size_t count) {
  std::vector<T> values;
  values.reserve(count);
  prefer_huge_pages(values.data(), static_cast<std::ptrdiff_t>(count));
  values.resize(count);
  return values;
}

}  // namespace tmix
