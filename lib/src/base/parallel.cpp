#include "tmix/base/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "tmix/base/error.hpp"
#include "tmix/base/wide.hpp"

namespace tmix {

ThreadLimit::ThreadLimit(int threads) {
  if (threads < 1) throw InputError("the number of threads must be at least 1");
  control_ =
      std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism, threads);
}

void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& task) {
  if (count == 1) return task(0);
  if (count <= 0) return;
  const long bits = WidePrecision::bits();
  // Isolated, or a failure elsewhere would cancel an inner loop and let its caller go on with
  // half a result.
  tbb::task_group_context group(tbb::task_group_context::isolated);
  tbb::parallel_for(
      std::int64_t{0}, count,
      [&](std::int64_t i) {
        const WidePrecision precision(bits);
        task(i);
      },
      tbb::simple_partitioner(), group);
}

void parallel_chunks(std::int64_t size, std::int64_t grain,
                     const std::function<void(std::int64_t, std::int64_t)>& task) {
  parallel_for((size + grain - 1) / grain,
               [&](std::int64_t i) { task(i * grain, std::min(size, (i + 1) * grain)); });
}

}  // namespace tmix
