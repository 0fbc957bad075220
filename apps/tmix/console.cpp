#include "console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <iostream>

#include "tmix/io/cell.hpp"

namespace tmix::cli {

using namespace std::chrono_literals;

namespace {

std::string time_left(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s left", seconds);
  if (seconds < 6000) return fmt::format("{:.0f} min left", seconds / 60);
  return fmt::format("{:.1f} h left", seconds / 3600);
}

}  // namespace

Console::Console(bool quiet)
    : quiet_(quiet),
      shows_progress_(!quiet && isatty(STDERR_FILENO) != 0),
      began_(std::chrono::steady_clock::now()),
      next_draw_(began_ + 500ms) {}

void Console::notice(const std::string& message) {
  if (quiet_) return;
  {
    const std::lock_guard lock(mutex_);
    // A survey may have no end of notices, so only the first are remembered.
    if (said_.contains(message)) return;
    if (said_.size() < 1000) said_.insert(message);
  }
  error("note: " + message);
}

void Console::error(const std::string& message) {
  clear();
  const std::lock_guard lock(mutex_);
  std::cerr << "tmix: " + Cell(message).write(Format::text) + '\n';
}

void Console::progress(std::string_view stage, double done) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  const auto now = std::chrono::steady_clock::now();
  if (!lock || now < next_draw_) return;
  next_draw_ = now + 100ms;
  drawn_ = true;
  if (stage != stage_ || done < stage_done_ || stage_done_ < 0) {
    std::tie(stage_, stage_seen_, stage_done_) = std::tuple(stage, now, done);
  }
  std::string share = done >= 0 ? fmt::format(" {:.0f}%", 100 * done) : "";
  if (done > stage_done_ && now - stage_seen_ > 500ms) {
    const std::chrono::duration<double> taken = now - stage_seen_;
    share += ", " + time_left(taken.count() * (1 - done) / (done - stage_done_));
  }
  std::cerr << fmt::format("\r\x1b[K{} s  {:.60}{}", (now - began_) / 1s, stage, share);
}

void Console::clear() {
  if (!drawn_) return;
  const std::lock_guard lock(mutex_);
  if (drawn_.exchange(false)) std::cerr << "\r\x1b[K";
}

}  // namespace tmix::cli
