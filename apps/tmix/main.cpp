#include <malloc.h>

#include <iostream>
#include <limits>

#include "command.hpp"
#include "pictures/plot_flag.hpp"

extern "C" {
void openblas_set_num_threads(int threads);
/// Only the pthread build has it.
[[gnu::weak]] int blas_thread_shutdown_();
}

namespace {

/// OpenBLAS starts threads as it loads. tmix never uses them, and they spin for a tenth of a
/// second.
void stop_blas_threads() {
  openblas_set_num_threads(1);
  if (blas_thread_shutdown_ != nullptr) blas_thread_shutdown_();
}

}  // namespace

int main(int argc, char** argv) {
  using namespace tmix::cli;
  stop_blas_threads();
  std::ios::sync_with_stdio(false);
  // Otherwise a notice on one thread would flush the rows that another is writing.
  std::cerr.tie(nullptr);
  // Work vectors come and go all the time. Keeping their memory saves faulting it in again.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
  try {
    std::vector<Command> commands = {
        table_command(),  info_command(),    stationary_command(), spectrum_command(),
        curve_command(),  hitting_command(), export_command(),     compare_command(),
        anneal_command(), sample_command(),  check_command(),      variance_command(),
        bounds_command(), report_command(),
    };
    add_plot_flags(commands);
    auto invocation = parse_command_line(commands, argc, argv);
    if (!invocation) return answered;
    Job job(std::move(invocation->arguments));
    try {
      run_and_plot(invocation->command, job);
      if (!std::cout.flush()) throw tmix::InputError("cannot write to standard output");
    } catch (const std::exception&) {
      job.report_failure();
    }
    return job.exit_code();
  } catch (const std::exception&) {
    Console console(true);
    return report_failure(console);
  }
}
