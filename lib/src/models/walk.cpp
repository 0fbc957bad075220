#include "tmix/models/walk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tmix/base/error.hpp"

namespace tmix {

Walk::Walk(Graph graph) : graph_(std::move(graph)) {
  for (int edge = 0; const auto& [u, v] : graph_.edges()) {
    if (const Rational& weight = graph_.weight(edge++); sgn(weight) < 0) {
      throw InputError(fmt::format("the edge {} {} has the negative weight {}; a walk needs none",
                                   graph_.name(u), graph_.name(v), to_string(weight)));
    }
  }
}

Weight Walk::weight(const Word& word) const {
  const Rational degree = graph_.weighted_degree(word[0]);
  return sgn(degree) == 0 ? Weight{} : Weight{.factor = degree};
}

double Walk::log_weight(const Word& word) const {
  if (graph_.weighted()) return to_double(weight(word).log());
  return std::log(std::max(1, graph_.degree(word[0])));
}

Word Walk::parse(std::string_view text) const {
  for (int v = 0; v < graph_.vertices(); ++v) {
    if (graph_.name(v) == text) return {v};
  }
  throw InputError(fmt::format("the graph has no vertex named '{}'", text));
}

}  // namespace tmix
