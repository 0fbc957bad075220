// How a Report works through its chains: in turn or in parallel, and from a checkpoint.

#include <fmt/core.h>

#include "report.hpp"
#include "results.hpp"

namespace tmix::cli {
namespace {

template <class Kind>
bool is_a(const std::exception_ptr& failure) {
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    return dynamic_cast<const Kind*>(&error) != nullptr;
  }
  return false;
}

/// Ends a sweep whose last failure has been reported.
struct Stopped {};

}  // namespace

void Report::for_each_chain(const Rows& rows) {
  if (file_) skip_finished_chains();
  bool complete = false;
  try {
    if (sweep_.is_survey() && !sweep_.is_single()) {
      survey(rows);
    } else {
      while (const auto turn = sweep_.next()) conclude(*turn, attempt(*turn, rows));
    }
    complete = true;
  } catch (const Stopped&) {
    // The rows so far are kept.
  } catch (const Interrupted&) {
    job_.report_failure();
  }
  if (complete && progress_.chains == 0) throw InputError("--graph: the input has no graphs");
  const auto lock = watchdog_.hold_off();
  close(complete);
}

void Report::skip_finished_chains() {
  std::uint64_t digest = 0;
  for (std::uint64_t i = 0; i < file_->earlier().chains; ++i) {
    job_.context().report("finding where the last run stopped");
    const auto turn = sweep_.next();
    digest = turn ? turn->digest : 0;
    if (!turn) break;
  }
  progress_ = file_->earlier();
  file_->resume(writer_, digest);
}

void Report::survey(const Rows& rows) {
  const int threads = job_.threads();
  const auto task = [&](const std::shared_ptr<const Turn>& turn) {
    std::exception_ptr failure = attempt(*turn, rows);
    if (threads > 1 && !turn->failure && is_a<LimitError>(failure) && relay_.discard()) {
      relay_.alone([&] {
        job_.share_among(1);
        failure = attempt(*turn, rows);
        job_.share_among(threads);
      });
    }
    // An interrupt may have made this chain's rows less than they could be.
    if (job_.stopped()) relay_.discard();
    relay_.defer([this, turn, failure] { conclude(*turn, failure); });
  };
  if (threads == 1) {
    while (auto turn = sweep_.next()) task(std::make_shared<const Turn>(*std::move(turn)));
    return;
  }
  job_.share_among(threads);
  relay_.run(threads, [&]() -> Relay::Action {
    auto turn = sweep_.next();
    if (!turn) return nullptr;
    return std::bind_front(task, std::make_shared<const Turn>(*std::move(turn)));
  });
  job_.share_among(1);
}

std::exception_ptr Report::attempt(const Turn& turn, const Rows& rows) {
  if (turn.failure) return turn.failure;
  label_ = turn.label;
  std::exception_ptr failure;
  try {
    job_.context().check();
    write([this, cells = turn.cells] {
      writer_.start_rows_with(cells);
      if (job_.results() != nullptr) job_.results()->start_chain(cells);
    });
    rows(turn.setting, *sweep_.chain(turn.setting));
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  label_.clear();
  return failure;
}

void Report::conclude(const Turn& turn, const std::exception_ptr& failure) {
  const bool last = sweep_.is_single() || sweep_.is_over();
  const bool fatal =
      is_a<Interrupted>(failure) || (!sweep_.is_survey() && !is_a<InputError>(failure));
  try {
    if (failure) std::rethrow_exception(failure);
    if (!last) job_.context().check();
  } catch (const std::exception&) {
    job_.report_failure(failure ? turn.label : "");
    if (fatal || !failure) throw Stopped();
    ++progress_.failures;
  }
  if (job_.stopped()) throw Stopped();
  const auto lock = watchdog_.hold_off();
  ++progress_.chains;
  progress_.digest = turn.digest;
  progress_.exit_code = job_.recorded_code();
  // A table that is written all at once fits its columns to its rows.
  if (last) return;
  if (on_terminal_) job_.console().clear();
  writer_.flush();
  // A picture needs every row, so its table has no point to resume from but the start.
  if (file_ && job_.results() == nullptr) file_->commit(writer_, progress_);
  if (sweep_.is_survey() && job_.console().shows_progress())
    job_.console().progress(fmt::format("{} chains done", progress_.chains), -1);
}

}  // namespace tmix::cli
