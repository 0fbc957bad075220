#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace tmix {

/// Caps the threads that the library uses, the caller's included, while it lives.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads);

 private:
  std::shared_ptr<void> control_;
};

/// Runs task(0), …, task(count − 1) on whichever threads are free. Calls may nest. The first
/// exception cancels the rest and is rethrown.
void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& task);

/// Runs task(first, last) over [0, size) in pieces of `grain`. The pieces do not depend on the
/// number of threads, so neither does a sum of their results taken in order.
void parallel_chunks(std::int64_t size, std::int64_t grain,
                     const std::function<void(std::int64_t first, std::int64_t last)>& task);

}  // namespace tmix
