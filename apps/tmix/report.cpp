#include "report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "results.hpp"
#include "tmix/analysis/analysis.hpp"

namespace tmix::cli {
namespace {

std::vector<Column> joined(std::vector<Column> first, const std::vector<Column>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::ostream& destination(const Job& job) {
  static std::ostream nowhere(nullptr);
  return job.results() == nullptr || job.results()->printed ? std::cout : nowhere;
}

}  // namespace

Report::Report(Job& job, const std::vector<Column>& columns, int digits, Temperature temperature,
               DynamicsUse use)
    : job_(job),
      sweep_(job, temperature, use),
      writer_(destination(job), joined(sweep_.columns(), columns),
              {.format = job.format(),
               .digits = static_cast<int>(job.arguments().integer("digits", 1).value_or(digits)),
               .title = sweep_.title()}),
      watchdog_(job.context(), [this](const std::string& reason) {
        job_.console().error(reason);
        writer_.finish();
        job_.end_with(too_large);
        try {
          if (job_.results() != nullptr) job_.results()->salvage();
        } catch (const std::exception&) {
          cli::report_failure(job_.console());
        }
        return job_.exit_code();
      }) {
  if (job.results() != nullptr) job.results()->start(sweep_.title(), sweep_.columns(), columns);
}

void Report::for_each_chain(const std::function<void(const Setting&, const AnyChain&)>& rows) {
  for (std::size_t index = 0; index < sweep_.size(); ++index) {
    flush();
    label_.clear();
    try {
      job_.context().check();
      const Setting setting = sweep_.at(index);
      label_ = sweep_.label(setting);
      {
        const auto lock = watchdog_.hold_off();
        writer_.start_rows_with(sweep_.cells(setting));
        if (job_.results() != nullptr) job_.results()->start_chain(sweep_.cells(setting));
      }
      rows(setting, *sweep_.chain(setting));
    } catch (const InputError&) {
      job_.report_failure(label_);
    } catch (const std::exception&) {
      job_.report_failure(label_);
      break;
    }
  }
  job_.console().clear();
}

void Report::for_each_analysis(const std::function<void(const Setting&, const Analysis&)>& rows) {
  for_each_chain([&](const Setting& setting, const AnyChain& chain) {
    rows(setting, chain.analyze(job_.context()));
  });
}

void Report::for_each_mixing(const std::function<void(const Setting&, const Analysis&)>& rows) {
  for_each_chain([&](const Setting& setting, const AnyChain& chain) {
    rows(setting, chain.analyze_mixing(job_.context(), job_.arguments().text("start", "")));
  });
}

void Report::add(const std::vector<Cell>& cells) {
  const auto lock = watchdog_.hold_off();
  job_.console().clear();
  writer_.add(cells);
  if (job_.results() != nullptr) job_.results()->add(cells);
}

void Report::flush() {
  const auto lock = watchdog_.hold_off();
  job_.console().clear();
  writer_.flush();
}

void Report::note(const std::string& sentence) {
  caption(label_.empty() ? sentence : '[' + label_ + "] " + sentence);
}

void Report::caption(const std::string& sentence) {
  const auto lock = watchdog_.hold_off();
  writer_.note(sentence);
  Results* kept = job_.results();
  if (kept == nullptr || kept->printed || std::ranges::count(kept->notes, sentence) > 0) return;
  kept->notes.push_back(sentence);
}

void Report::warn(const std::string& sentence) {
  note(sentence);
  if (!is_data(job_.format())) return;
  job_.console().notice(label_.empty() ? sentence : label_ + ": " + sentence);
}

void Report::describe_steps() {
  for (const auto& [name, usual_step, flag, flagged_step] : sweep_.dynamics()) {
    const std::string& step = job_.arguments().has(flag) ? flagged_step : usual_step;
    caption(fmt::format("One step{} {}.", name == sweep_.model().name ? "" : " of " + name, step));
  }
  if (job_.arguments().has("hold") || job_.arguments().has("lazy")) {
    caption("With probability hold, a step stays put instead.");
  }
}

}  // namespace tmix::cli
