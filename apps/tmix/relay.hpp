#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "tmix/base/parallel.hpp"

namespace tmix::cli {

/// Runs a stream of tasks on several threads, and their effects in the order of the tasks. Both the
/// tasks under way and the effects that wait are bounded, so its memory is.
class Relay {
 public:
  using Action = std::function<void()>;

  /// `next` is called by one thread at a time, and gives an empty task at the end. Rethrows the
  /// first exception of a task or an effect, after which no other effect runs.
  void run(int threads, const std::function<Action()>& next);

  /// Runs `effect` after those of all earlier tasks. Outside a task it runs at once.
  void defer(Action effect);
  /// Forgets the current task's effects. Gives false if some have already run.
  bool discard();
  /// Runs `work`, as part of the current task, while no other task is running.
  void alone(const Action& work);

 private:
  struct Task {
    std::uint64_t number = 0;
    std::vector<Action> effects;
    /// Whether all earlier tasks are over, so that its effects need not wait.
    bool leads = false;
  };
  using Lock = std::unique_lock<std::mutex>;

  void work(const std::function<Action()>& next);
  void finish(Task& task);
  void take_lead(Lock& lock);
  void limit_library();

  static thread_local Task* current_;

  std::mutex input_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t window_ = 0;
  std::uint64_t issued_ = 0;
  /// The first task whose effects have not all run.
  std::uint64_t first_ = 0;
  std::map<std::uint64_t, std::vector<Action>> finished_;
  int running_ = 0;
  bool exhausted_ = false;
  bool exclusive_ = false;
  std::exception_ptr failure_;
  std::optional<ThreadLimit> one_thread_each_;
};

}  // namespace tmix::cli
