// The only file that includes Graphviz's cgraph.

#include <fmt/core.h>
#include <graphviz/cgraph.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "io/escape.hpp"
#include "io/graph_formats.hpp"

namespace tmix {
namespace {

using Parsed = std::unique_ptr<Agraph_t, int (*)(Agraph_t*)>;

/// cgraph keeps its parser in global variables, and these go with them.
std::mutex parser_mutex;
std::string complaints;

Parsed parse(const TextFile& file) {
  const std::string_view text = file.text();
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(
      fmemopen(const_cast<char*>(text.data()), text.size(), "r"), std::fclose);
  if (!stream) file.fail("the file has no data");
  complaints.clear();
  const agusererrf previous = agseterrf([](char* part) {
    if (complaints.size() < 200) complaints += part;
    return 0;
  });
  agsetfile(nullptr);
  Parsed graph(agread(stream.get(), nullptr), agclose);
  // Reading to the end also empties the parser's buffer for the next file.
  int others = 0;
  while (graph && Parsed(agread(stream.get(), nullptr), agclose)) ++others;
  agseterrf(previous);

  // A warning counts too: it says that a word such as 1e-3 was split in two.
  if (!complaints.empty()) {
    std::string reason = complaints.substr(0, complaints.find('\n'));
    const bool split = reason.find("badly delimited") != std::string::npos;
    boost::replace_first(reason, "Error: ", "");
    boost::replace_first(reason, "Warning: ", "");
    file.fail(fmt::format("not valid DOT: {}{}", reason,
                          split ? "; put a value such as 1e-3 or 1/3 in quotes" : ""));
  }
  if (!graph) file.fail("the file has no graph");
  if (others > 0) file.fail(fmt::format("the file has {} graphs, not one", others + 1));
  return graph;
}

Agsym_t* edge_attribute(Agraph_t* graph, std::string name) {
  return agattr(graph, AGEDGE, name.data(), nullptr);
}

std::string text_of(Agedge_t* edge, Agsym_t* attribute) {
  return attribute == nullptr ? "" : boost::trim_copy(std::string(agxget(edge, attribute)));
}

}  // namespace

std::optional<Links> read_dot(const TextFile& file, DotValue value) {
  if (file.extension() != ".dot" && file.extension() != ".gv" && !is_dot(file.text()))
    return std::nullopt;
  vet_dot(file);
  const std::lock_guard lock(parser_mutex);
  const Parsed parsed = parse(file);
  Agraph_t* graph = parsed.get();

  const auto values = std::make_shared<std::deque<std::string>>();
  Links result{.reader = CellReader(file), .directed = agisdirected(graph) != 0, .storage = values};
  const bool probabilities = value == DotValue::probability;
  if (probabilities && !result.directed) {
    file.fail("a transition matrix is a digraph; for the walk on a graph, use walk --graph");
  }
  std::unordered_map<Agnode_t*, Index> numbers;
  std::vector<Agedge_t*> edges;
  for (Agnode_t* node = agfstnode(graph); node != nullptr; node = agnxtnode(graph, node)) {
    numbers.emplace(node, numbers.size());
    result.names.push_back(unescape_dot(agnameof(node)));
    for (Agedge_t* edge = agfstout(graph, node); edge != nullptr; edge = agnxtout(graph, edge))
      edges.push_back(edge);
  }
  std::ranges::sort(edges, {}, [](Agedge_t* edge) -> unsigned { return AGSEQ(edge); });

  Agsym_t* const weight = edge_attribute(graph, "weight");
  Agsym_t* const label = probabilities ? edge_attribute(graph, "label") : nullptr;
  for (Agedge_t* edge : edges) {
    std::string& text = values->emplace_back(text_of(edge, label));
    if (!result.reader.is_number(text) && !text_of(edge, weight).empty())
      text = text_of(edge, weight);
    const Link& link =
        result.links.emplace_back(Link{numbers[agtail(edge)], numbers[aghead(edge)], text});
    if (probabilities && !result.reader.is_number(text)) {
      file.fail(fmt::format("the edge {} -> {} has no number as its label or weight{}",
                            result.names[link.from], result.names[link.to],
                            text.empty() ? "" : fmt::format(", only '{:.60}'", text)));
    }
  }
  if (weight != nullptr && !probabilities) {
    file.notice(
        "the attribute 'weight' gives the edge weights; if it is only for the layout, pass "
        "--unweighted");
  }
  order_numbered_names(result);
  return result;
}

}  // namespace tmix
