#include <fmt/core.h>

#include <boost/algorithm/string/predicate.hpp>
#include <pugixml.hpp>
#include <set>
#include <unordered_map>

#include "io/graph_formats.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

/// Without any namespace prefix.
std::string_view tag(pugi::xml_node element) {
  const std::string_view name = element.name();
  return name.substr(name.find(':') + 1);
}

/// An attribute that a <key> declares. With no such key, every value is empty.
class Attribute {
 public:
  Attribute(pugi::xml_node root, std::string_view owner, std::string_view name) {
    for (const pugi::xml_node key : root.children()) {
      const std::string_view domain = key.attribute("for").as_string("all");
      if (tag(key) != "key" || (domain != owner && domain != "all")) continue;
      if (!boost::iequals(key.attribute("attr.name").as_string(key.attribute("id").value()), name))
        continue;
      // NetworkX declares a key for each type that the values have.
      ids_.insert(key.attribute("id").value());
      for (const pugi::xml_node child : key.children()) {
        if (tag(child) == "default") default_ = child.child_value();
      }
    }
  }

  std::string_view of(pugi::xml_node element) const {
    for (const pugi::xml_node data : element.children()) {
      if (tag(data) == "data" && ids_.contains(data.attribute("key").value()))
        return data.child_value();
    }
    return default_;
  }

 private:
  std::set<std::string_view> ids_;
  std::string_view default_;
};

class GraphmlReader {
 public:
  GraphmlReader(const TextFile& file, pugi::xml_node root, Links& result)
      : file_(file),
        weight_(root, "edge", "weight"),
        name_(root, "node", "name"),
        result_(result) {}

  void read(pugi::xml_node graph) {
    collect(graph, 0);
    // Edges may come before the nodes that they join.
    for (const pugi::xml_node edge : edges_) {
      const Index from = vertex(edge, "source");
      result_.links.push_back({from, vertex(edge, "target"), weight_.of(edge)});
    }
    // igraph makes up the ids, and keeps the names that its user knows in an attribute.
    const std::set distinct(given_names_.begin(), given_names_.end());
    if (ids_made_up_ && distinct.size() == result_.names.size() && !distinct.contains(""))
      result_.names.assign(given_names_.begin(), given_names_.end());
  }

 private:
  [[noreturn]] void fail(pugi::xml_node element, std::string_view message) const {
    file_.fail(file_.text().substr(element.offset_debug()), message);
  }

  Index vertex(pugi::xml_node element, const char* attribute) {
    const std::string_view id = element.attribute(attribute).value();
    if (id.empty()) fail(element, fmt::format("this {} has no {}", tag(element), attribute));
    const auto [entry, is_new] = numbers_.try_emplace(id, numbers_.size());
    if (is_new && tag(element) == "edge") fail(element, fmt::format("no node has the id '{}'", id));
    if (!is_new && tag(element) == "node")
      fail(element, fmt::format("two nodes have the id '{}'", id));
    if (is_new) result_.names.emplace_back(id);
    return entry->second;
  }

  void collect(pugi::xml_node graph, int depth) {
    if (depth > max_nesting)
      throw LimitError(fmt::format("graphs are nested more than {} deep, the limit", max_nesting));
    const bool directed = std::string_view(graph.attribute("edgedefault").value()) == "directed";
    for (const pugi::xml_node element : graph.children()) {
      if (tag(element) == "hyperedge") fail(element, "a graph cannot have a hyperedge");
      if (tag(element) == "edge") {
        edges_.push_back(element);
        result_.directed |= element.attribute("directed").as_bool(directed);
      }
      if (tag(element) != "node") continue;
      const Index number = vertex(element, "id");
      ids_made_up_ = ids_made_up_ && result_.names.back() == fmt::format("n{}", number);
      given_names_.push_back(name_.of(element));
      for (const pugi::xml_node inner : element.children()) {
        if (tag(inner) != "graph") continue;
        file_.notice("nested graphs are flattened, and a node that holds one is a vertex too");
        collect(inner, depth + 1);
      }
    }
  }

  const TextFile& file_;
  Attribute weight_;
  Attribute name_;
  Links& result_;
  std::unordered_map<std::string_view, Index> numbers_;
  std::vector<pugi::xml_node> edges_;
  std::vector<std::string_view> given_names_;
  bool ids_made_up_ = true;
};

}  // namespace

std::optional<Links> read_graphml(const TextFile& file) {
  const std::string_view text = file.text();
  const std::string_view opening =
      text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (file.extension() != ".graphml" && !opening.starts_with("<?xml") &&
      !opening.starts_with("<graphml") && !opening.starts_with("<!")) {
    return std::nullopt;
  }
  // pugixml expands no entities of the file's own, and fetches nothing.
  const auto document = std::make_shared<pugi::xml_document>();
  const pugi::xml_parse_result parsed = document->load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
  if (!parsed) {
    file.fail(text.substr(std::min<std::size_t>(parsed.offset, text.size())),
              fmt::format("not valid XML: {}", parsed.description()));
  }
  const pugi::xml_node root = document->document_element();
  if (tag(root) != "graphml") file.fail(fmt::format("this is <{:.60}>, not GraphML", tag(root)));
  std::vector<pugi::xml_node> graphs;
  for (const pugi::xml_node child : root.children()) {
    if (tag(child) == "graph") graphs.push_back(child);
  }
  if (graphs.size() != 1) file.fail(fmt::format("the file has {} graphs, not one", graphs.size()));

  Links result{.reader = CellReader(file), .storage = document};
  GraphmlReader(file, root, result).read(graphs[0]);
  order_numbered_names(result);
  return result;
}

}  // namespace tmix
