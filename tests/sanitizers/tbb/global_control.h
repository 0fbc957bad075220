// See parallel_for.h.
#pragma once

#include <atomic>

namespace tbb {

class global_control {
 public:
  enum Parameter { max_allowed_parallelism };

  global_control(Parameter /*parameter*/, int threads) : serial_(threads == 1 ? 1 : 0) {
    serial_limits_.fetch_add(serial_, std::memory_order_relaxed);
  }
  global_control(const global_control&) = delete;
  global_control& operator=(const global_control&) = delete;
  ~global_control() { serial_limits_.fetch_sub(serial_, std::memory_order_relaxed); }

  static bool serial() { return serial_limits_.load(std::memory_order_relaxed) > 0; }

 private:
  // Relaxed, so that it orders nothing and hides no race.
  static inline std::atomic<int> serial_limits_ = 0;
  int serial_;
};

}  // namespace tbb
