#include "graph_flag.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "help/spelling.hpp"
#include "tmix/graph/generators.hpp"
#include "tmix/io/graph_reader.hpp"

namespace tmix::cli {
namespace {

using Sizes = std::vector<Rational>;

struct Generator {
  std::string name;
  /// Its arguments as they are typed: none, one, two around an `x`, or several between commas.
  std::string form;
  std::function<Graph(const Sizes&)> build;
};

template <class... Ints>
auto from_sizes(Graph (*generate)(Ints...)) {
  return [generate](const Sizes& sizes) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return generate(to_int(sizes[I])...);
    }
    (std::index_sequence_for<Ints...>());
  };
}

const std::vector<Generator>& generators() {
  static const std::vector<Generator> all = {
      {"path", "N", from_sizes(path)},
      {"cycle", "N", from_sizes(cycle)},
      {"complete", "N", from_sizes(complete)},
      {"empty", "N", from_sizes(empty)},
      {"star", "N", from_sizes(star)},
      {"bipartite", "AxB", from_sizes(bipartite)},
      {"grid", "RxC", from_sizes(grid)},
      {"torus", "RxC", from_sizes(torus)},
      {"hypercube", "D", from_sizes(hypercube)},
      {"tree", "BRANCHING,DEPTH", from_sizes(tree)},
      {"petersen", "", [](const Sizes& /*none*/) { return petersen(); }},
      {"gnp", "N,P,SEED",
       [](const Sizes& s) {
         return gnp(to_int(s[0]), to_double(s[1]),
                    whole(s[2], 0, std::numeric_limits<long>::max()));
       }},
      {"regular", "N,D,SEED",
       [](const Sizes& s) {
         return regular(to_int(s[0]), to_int(s[1]),
                        whole(s[2], 0, std::numeric_limits<long>::max()));
       }},
  };
  return all;
}

std::string usage(const Generator& generator) {
  return generator.form.empty() ? generator.name : generator.name + ':' + generator.form;
}

/// Every combination of the ranges in one group of arguments, such as `2:4x3`.
void expand(const Generator& generator, const std::string& group, char separator,
            std::vector<GraphChoice>& choices) {
  const auto parts = split(group, separator);
  if (parts.size() != split(generator.form, separator).size() ||
      group.empty() != generator.form.empty()) {
    throw InputError(fmt::format("expected {}", usage(generator)));
  }
  std::vector<Sizes> combinations(1);
  for (std::size_t i = 0; i < parts.size() && !group.empty(); ++i) {
    const Sizes values = parse_list(parts[i]);
    if (combinations.size() * values.size() > max_list_size) {
      throw LimitError(fmt::format("that is more than {} graphs, the limit", max_list_size));
    }
    std::vector<Sizes> longer;
    for (const Sizes& sizes : combinations) {
      for (const Rational& value : values) longer.emplace_back(sizes).push_back(value);
    }
    combinations.swap(longer);
  }
  for (const Sizes& sizes : combinations) {
    std::string name = generator.name;
    for (std::size_t i = 0; i < sizes.size(); ++i)
      name += (i == 0 ? ':' : separator) + to_string(sizes[i]);
    choices.push_back({name, [&generator, sizes, name] {
                         return Arguments::about("graph " + name,
                                                 [&] { return generator.build(sizes); });
                       }});
  }
}

void list_graphs(GraphStream& stream, std::vector<GraphChoice>& choices) {
  while (const auto graph = stream.next()) {
    if (choices.size() >= max_list_size)
      throw LimitError(
          fmt::format("{} has more than {} graphs, the limit here", stream.name(), max_list_size));
    choices.push_back({surveyed_name(stream), [graph] { return *graph; }});
  }
  if (choices.empty()) throw InputError(stream.name() + " has no graphs");
}

void add_file(Job& job, const std::string& path, GraphFiles files,
              std::vector<GraphChoice>& choices) {
  const GraphOptions options{
      job.arguments().choice<GraphFormat>("graph-format", {{"detect", GraphFormat::detect},
                                                           {"edges", GraphFormat::edges},
                                                           {"adjacency", GraphFormat::adjacency},
                                                           {"graph6", GraphFormat::graph6}}),
      job.arguments().has("unweighted")};
  const auto loaded = files == GraphFiles::listed ? std::optional(job.load(path)) : std::nullopt;
  auto stream = loaded ? std::make_shared<GraphStream>(*loaded)
                       : std::make_shared<GraphStream>(path, job.context());
  if (options.format != GraphFormat::graph6 &&
      (options.format != GraphFormat::detect || !stream->is_graph6())) {
    const Graph graph =
        read_graph(loaded ? *loaded : job.noted(stream->whole(job.notify())), options);
    choices.push_back({path, [graph] { return Graph(graph); }});
  } else if (loaded) {
    list_graphs(*stream, choices);
  } else {
    choices.push_back({path, nullptr, std::move(stream)});
  }
}

}  // namespace

std::vector<GraphChoice> graph_choices(Job& job, GraphFiles files) {
  std::vector<GraphChoice> choices;
  for (const std::string& given : job.arguments().all("graph")) {
    const std::string name = given.substr(0, given.find(':'));
    const auto generator = std::ranges::find(generators(), name, &Generator::name);
    std::error_code unreadable;
    const bool is_file = given == "-" || std::filesystem::exists(given, unreadable);
    if (generator == generators().end() || (is_file && given != usage(*generator))) {
      if (!is_file) {
        std::vector<std::string> names;
        for (const Generator& known : generators()) names.push_back(known.name);
        throw InputError(
            fmt::format("--graph: '{}' is neither a file nor one of {}{}", given, generator_list(),
                        name.find_first_of("./") == name.npos ? did_you_mean(name, names) : ""));
      }
      add_file(job, given, files, choices);
      continue;
    }
    const std::string sizes = given.substr(std::min(name.size() + 1, given.size()));
    Arguments::about("graph " + given, [&] {
      if (generator->form.find(',') != std::string::npos)
        return expand(*generator, sizes, ',', choices);
      for (const std::string& group : split(sizes, ',')) expand(*generator, group, 'x', choices);
    });
  }
  return choices;
}

std::string surveyed_name(const GraphStream& stream) {
  constexpr std::size_t longest = 200;
  return stream.code().size() <= longest ? stream.code()
                                         : fmt::format("{}:{}", stream.name(), stream.line());
}

std::string generator_list() {
  std::vector<std::string> forms;
  for (const Generator& generator : generators()) forms.push_back(usage(generator));
  return fmt::format("{}", fmt::join(forms, " "));
}

}  // namespace tmix::cli
