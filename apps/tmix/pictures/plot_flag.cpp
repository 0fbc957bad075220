#include "pictures/plot_flag.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "output_flag.hpp"
#include "pictures/figures.hpp"
#include "pictures/state_pictures.hpp"
#include "shared_flags.hpp"
#include "tmix/io/atomic_file.hpp"

namespace tmix::cli {
namespace {

struct Picture {
  std::string command;
  /// Completes "Draw …".
  std::string subject;
  std::string example;
  /// Null for the state diagram, which is not drawn from the table.
  Figure (*figure)(const Results&, const Arguments&) = nullptr;
  /// The columns that it needs, for a table that may be long.
  std::vector<std::string> keys = {};
  /// Besides --plot.
  std::vector<Flag> flags = {};
};

const std::vector<Picture>& pictures() {
  const Flag scale{"scale", "NAME",
                   "The axes of --plot: auto (default), linear, log, log-x or log-log"};
  static const std::vector<Picture> all = {
      {"table",
       "t_mix and the gap against the parameter that varies",
       "ising --graph grid:3x3 --beta 0:1:0.1 --dynamics glauber,metropolis-other --plot sweep.svg",
       table_figure,
       {"gap", "eps", "t_mix"},
       {scale}},
      {"info", "the state diagram of a small chain",
       "matrix --file data/matrices/weather.csv --plot weather.svg"},
      {"stationary",
       "pi",
       "landscape --costs 3,1,10,0,3 --beta 0.2,1 --plot pi.svg",
       stationary_figure,
       {"state", "pi", "class"},
       {scale}},
      {"spectrum",
       "the eigenvalues",
       "shuffle --cards 5 --dynamics riffle,transposition --plot spectrum.svg",
       spectrum_figure,
       {"re", "im"}},
      {"curve",
       "d(t), with a curve for each chain",
       "shuffle --cards 52 --dynamics riffle --steps 0:12 --plot cutoff.svg",
       curve_figure,
       {"t", "distance", "sampled", "sampled_low", "sampled_high"},
       {scale, {"eps", "LIST", "The distances to mark in --plot (1/4)"}}},
      {"hitting",
       "the chances and the mean times of --target",
       "walk --graph path:9 --target 0 --plot hitting.svg",
       hitting_figure,
       {"state", "probability", "mean_time"},
       {scale}},
      {"export", "the state diagram of a small chain",
       "hardcore --graph path:3 --lambda 2 --exact --plot states.svg"},
      {"anneal",
       "the schedule and what it achieves",
       "hardcore --graph petersen --schedule linear:0,5 --steps 1000 --stages 20 --plot anneal.svg",
       anneal_figure,
       {},
       {scale}},
  };
  return all;
}

const Picture* picture_of(const Command& command) {
  const auto picture = std::ranges::find(pictures(), command.name, &Picture::command);
  return picture == pictures().end() ? nullptr : &*picture;
}

/// Those of x and y.
std::pair<Scale, Scale> chosen_scales(const Arguments& arguments) {
  using enum Scale;
  return arguments.choice<std::pair<Scale, Scale>>("scale", {{"auto", {automatic, automatic}},
                                                             {"linear", {linear, linear}},
                                                             {"log", {linear, log}},
                                                             {"log-x", {log, linear}},
                                                             {"log-log", {log, log}}});
}

void write_figure(const Picture& picture, const Results& table, const Arguments& arguments) {
  if (table.chains.empty()) return;
  Figure figure = picture.figure(table, arguments);
  for (Panel& panel : figure.panels) {
    if (arguments.text("scale", "auto") != "auto")
      std::tie(panel.x.scale, panel.y.scale) = chosen_scales(arguments);
  }
  write_atomically(arguments.text("plot"), [&](std::ostream& out) { write_svg(out, figure); });
}

/// The diagram comes first, so that a chain that is too large for it is refused at once.
void draw_diagram(Job& job) {
  std::ostringstream diagram;
  draw_state_diagram(diagram, job);
  write_atomically(job.arguments().text("plot"), [&](std::ostream& out) { out << diagram.str(); });
}

}  // namespace

void add_plot_flags(std::vector<Command>& commands) {
  for (Command& command : commands) {
    const Picture* picture = picture_of(command);
    if (picture == nullptr) continue;
    command.flags.push_back({"plot", "FILE.svg", "Also draw " + picture->subject});
    command.flags.insert(command.flags.end(), picture->flags.begin(), picture->flags.end());
    command.examples.push_back(fmt::format("tmix {} {}", command.name, picture->example));
  }
}

void run_and_plot(const Command& command, Job& job) {
  const Picture* picture = picture_of(command);
  const Arguments arguments = job.arguments();
  if (!arguments.has("plot")) {
    for (const Flag& flag : picture == nullptr ? std::vector<Flag>() : picture->flags) {
      if (arguments.has(flag.name)) throw InputError("--" + flag.name + " needs --plot");
    }
    return command.run(job);
  }
  const std::string path = arguments.text("plot");
  if (!path.ends_with(".svg") && !path.ends_with(".SVG")) {
    throw InputError(fmt::format(
        "--plot: '{}' does not end in .svg; rsvg-convert turns an SVG into PDF or PNG", path));
  }
  require_writable(arguments, "plot");
  if (arguments.text("output", "") == path) throw InputError("--plot and --output name one file");
  chosen_scales(arguments);
  chosen_tolerances(arguments);
  if (command.name == "hitting" && !arguments.has("target"))
    throw InputError("--plot needs --target");

  Results table;
  if (picture->figure == nullptr) {
    job.record(draw_diagram, arguments, table);
    // Recorded too, so that it reads the kept copy of a pipe.
    table.salvage = [] {};
    if (job.exit_code() == answered) job.record(command.run, arguments, table);
    return;
  }
  table.wanted = picture->keys;
  table.salvage = [&] { write_figure(*picture, table, arguments); };
  job.record(command.run, arguments, table);
  table.salvage();
}

}  // namespace tmix::cli
