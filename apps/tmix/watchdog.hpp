#pragma once

#include <functional>
#include <mutex>
#include <thread>

#include "tmix/base/context.hpp"

namespace tmix::cli {

/// Some work cannot be interrupted, such as one call of a dense eigensolver. If the Context has
/// asked for a stop and nothing is written for a few seconds, this ends the process instead.
class Watchdog {
 public:
  /// `last_words` runs on another thread, given the reason, and returns the exit code.
  Watchdog(const Context& context, std::function<int(const std::string& reason)> last_words);

  /// Keeps `last_words` from running while the lock lives, and restarts the wait.
  [[nodiscard]] std::unique_lock<std::mutex> hold_off();

 private:
  std::mutex mutex_;
  int overdue_ticks_ = 0;
  std::jthread thread_;
};

}  // namespace tmix::cli
