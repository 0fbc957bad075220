#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <set>
#include <string>

namespace tmix::cli {

/// Standard error: notices, errors, and a line of progress when it is a terminal.
class Console {
 public:
  /// `quiet` silences notices and progress.
  explicit Console(bool quiet);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear(); }

  /// Each distinct notice is given once.
  void notice(const std::string& message);
  void error(const std::string& message);
  /// Safe to call often and from any thread.
  void progress(std::string_view stage, double done);
  /// Removes the line of progress. Call it before writing to standard output.
  void clear();

  bool shows_progress() const { return shows_progress_; }

 private:
  bool quiet_;
  bool shows_progress_;
  std::mutex mutex_;
  std::atomic<bool> drawn_ = false;
  std::chrono::steady_clock::time_point began_;
  std::chrono::steady_clock::time_point next_draw_;
  /// The stage being shown, and when and how far on it was first seen.
  std::string stage_;
  std::chrono::steady_clock::time_point stage_seen_;
  double stage_done_ = 0;
  std::set<std::string> said_;
};

}  // namespace tmix::cli
