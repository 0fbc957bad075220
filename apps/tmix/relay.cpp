#include "relay.hpp"

#include <mpfr.h>

#include <thread>
#include <utility>

namespace tmix::cli {
namespace {

constexpr int tasks_per_thread = 32;
constexpr std::size_t max_waiting_effects = 512;

/// Unwinds a task once another has failed.
struct Abandoned {};

}  // namespace

thread_local Relay::Task* Relay::current_ = nullptr;

void Relay::run(int threads, const std::function<Action()>& next) {
  window_ = static_cast<std::uint64_t>(threads) * tasks_per_thread;
  limit_library();
  {
    std::vector<std::jthread> others;
    for (int i = 1; i < threads; ++i) {
      others.emplace_back([&] {
        work(next);
        // MPFR keeps constants for each thread, and does not free them when it ends.
        mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
      });
    }
    work(next);
  }
  one_thread_each_.reset();
  if (failure_) std::rethrow_exception(failure_);
}

/// The library's own threads help only where cores would be idle: at the end, or in alone().
void Relay::limit_library() {
  one_thread_each_.reset();
  if (!exhausted_ && !exclusive_) one_thread_each_.emplace(1);
}

void Relay::work(const std::function<Action()>& next) {
  try {
    for (;;) {
      Task task;
      Lock reading(input_);
      Lock lock(mutex_);
      changed_.wait(lock, [&] { return failure_ || issued_ - first_ < window_; });
      if (failure_ || exhausted_) return;
      lock.unlock();
      const Action action = next();
      lock.lock();
      if (!action) {
        exhausted_ = true;
        return limit_library();
      }
      task.number = issued_++;
      reading.unlock();
      changed_.wait(lock, [&] { return failure_ || !exclusive_; });
      ++running_;
      lock.unlock();
      current_ = &task;
      action();
      current_ = nullptr;
      finish(task);
    }
  } catch (...) {
    current_ = nullptr;
    const Lock lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
    changed_.notify_all();
  }
}

void Relay::finish(Task& task) {
  const Lock lock(mutex_);
  --running_;
  finished_[task.number] = std::move(task.effects);
  // After an exception first_ stays where it is, so no later effect runs.
  while (auto ready = finished_.extract(first_)) {
    for (const Action& effect : ready.mapped()) effect();
    ++first_;
  }
  changed_.notify_all();
}

void Relay::take_lead(Lock& lock) {
  --running_;
  changed_.notify_all();
  changed_.wait(lock, [&] { return failure_ || first_ == current_->number; });
  if (failure_) throw Abandoned();
  ++running_;
}

void Relay::defer(Action effect) {
  if (current_ == nullptr) return effect();
  Task& task = *current_;
  task.effects.push_back(std::move(effect));
  if (task.effects.size() < max_waiting_effects) return;
  if (!std::exchange(task.leads, true)) {
    Lock lock(mutex_);
    take_lead(lock);
  }
  current_ = nullptr;
  const std::shared_ptr<void> restore(nullptr, [&](void* /*none*/) { current_ = &task; });
  for (const Action& waiting : std::exchange(task.effects, {})) waiting();
}

bool Relay::discard() {
  if (current_ == nullptr || current_->leads) return false;
  current_->effects.clear();
  return true;
}

void Relay::alone(const Action& work) {
  Lock lock(mutex_);
  take_lead(lock);
  exclusive_ = true;
  changed_.wait(lock, [&] { return failure_ || running_ == 1; });
  if (failure_) throw Abandoned();
  limit_library();
  lock.unlock();
  work();
  lock.lock();
  exclusive_ = false;
  limit_library();
  changed_.notify_all();
}

}  // namespace tmix::cli
