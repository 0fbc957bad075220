#include "catalogue.hpp"

#include <algorithm>

namespace tmix::cli {

const std::vector<ModelEntry>& models() {
  static const std::vector<ModelEntry> all = {
      hardcore_model(), coloring_model(),  clustering_model(), ising_model(),
      potts_model(),    landscape_model(), matrix_model(),     walk_model(),
  };
  return all;
}

const std::vector<Flag>& model_flags() {
  static const std::vector<Flag> flags = {
      {"graph", "GRAPH", "A generator or an edge list (- is standard input); may be repeated"},
      {"lambda", "LIST", "The fugacity (1)"},
      {"colors", "LIST", "The number of colours"},
      {"beta", "LIST", "The inverse temperature; may be negative"},
      {"field", "LIST", "The external field (0)"},
      {"points", "FILE", "The points to cluster, one on each row"},
      {"coordinates", "NAMES", "The columns of --points to use (those with numbers)"},
      {"clusters", "LIST", "The number of clusters"},
      {"cost", "NAME", "The cost of a clustering: kmeans"},
      {"costs", "VALUES", "The cost of each state, typed or in a file"},
      {"m", "LIST", "Each neighbour is tried with chance 1/M (the largest degree)"},
      {"file", "FILE", "A transition matrix: CSV, TSV, triples, Matrix Market or PRISM"},
      {"normalize", "", "Divide each row of --file by its sum, as for counts"},
      {"transpose", "", "Read the columns of --file as its rows"},
      {"layout", "NAME", "How to read a --file of three columns: detect, grid or triples"},
      {"dynamics", "NAMES", "One or more of the model's dynamics (its first)"},
      {"hold", "LIST", "Stay put with this chance at each step (0)"},
      {"lazy", "", "The same as --hold 1/2"},
  };
  return flags;
}

const ModelEntry& find_model(const std::string& name) {
  std::vector<std::string> names;
  for (const ModelEntry& model : models()) {
    if (model.name == name) return model;
    names.push_back(model.name);
  }
  fail_choice(name, "a model", names);
}

bool takes(const ModelEntry& model, const std::string& flag) {
  if (flag == "graph") return model.graph != GraphUse::none;
  return flag == "dynamics" || flag == "hold" || flag == "lazy" ||
         std::ranges::count(model.parameters, flag, &Parameter::name) > 0 ||
         std::ranges::count(model.flags, flag) > 0;
}

const Graph& Setting::required_graph() const {
  if (!graph) throw InputError("--graph is missing");
  return *graph;
}

}  // namespace tmix::cli
