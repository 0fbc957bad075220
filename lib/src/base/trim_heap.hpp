#pragma once

#include <malloc.h>

namespace tmix {

/// Call after freeing this many bytes that nothing of the same size will soon replace. The holes
/// that they leave in the heap would otherwise count towards the peak of memory.
inline void trim_heap(double freed_bytes) {
  if (freed_bytes > 2e8) malloc_trim(0);
}

}  // namespace tmix
