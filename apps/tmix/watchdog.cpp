#include "watchdog.hpp"

#include <condition_variable>
#include <cstdlib>

#include "tmix/base/error.hpp"

namespace tmix::cli {

using namespace std::chrono_literals;

Watchdog::Watchdog(const Context& context, std::function<int(const std::string&)> last_words)
    : thread_([this, &context, last_words = std::move(last_words)](const std::stop_token& done) {
        constexpr auto tick = 250ms;
        constexpr auto grace = 3s;
        std::condition_variable_any sleeper;
        std::unique_lock lock(mutex_);
        while (!sleeper.wait_for(lock, done, tick, [&] { return done.stop_requested(); })) {
          try {
            context.check();
          } catch (const Interrupted& stop) {
            if (++overdue_ticks_ * tick >= grace) std::_Exit(last_words(stop.what()));
          }
        }
      }) {}

std::unique_lock<std::mutex> Watchdog::hold_off() {
  std::unique_lock lock(mutex_);
  overdue_ticks_ = 0;
  return lock;
}

}  // namespace tmix::cli
