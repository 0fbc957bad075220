#include "tmix/models/coloring.hpp"

#include "single_site.hpp"

namespace tmix::cli {

ModelEntry coloring_model() {
  const auto build = [](const Setting& setting) {
    const Coloring::Parameters parameters{.colors = to_int(setting["colors"])};
    return single_site_chain(Coloring(setting.required_graph(), parameters), setting);
  };
  return {.name = "coloring",
          .summary = "Proper colourings, all equally likely",
          .graph = GraphUse::required,
          .shape = StateShape::vertex_values,
          .parameters = {{.name = "colors", .count = true}},
          .dynamics = single_site_dynamics<Coloring>("vertex", "colour"),
          .prepare = [=](Job& /*job*/) { return build; }};
}

}  // namespace tmix::cli
