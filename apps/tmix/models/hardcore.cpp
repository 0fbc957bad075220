#include "tmix/models/hardcore.hpp"

#include "single_site.hpp"

namespace tmix::cli {

ModelEntry hardcore_model() {
  const auto build = [](const Setting& setting) {
    using Parameters = HardCore::Parameters;
    const Parameters parameters = setting.parameters.contains("beta")
                                      ? Parameters{.beta = setting["beta"]}
                                      : Parameters{.lambda = setting["lambda"]};
    return single_site_chain(HardCore(setting.required_graph(), parameters), setting);
  };
  return {.name = "hardcore",
          .summary = "Independent sets, weighted by lambda^size",
          .graph = GraphUse::required,
          .shape = StateShape::vertex_values,
          .parameters = {{.name = "lambda", .fallback = "1"}},
          .dynamics = single_site_dynamics<HardCore>("vertex", "occupancy"),
          .prepare = [=](Job& /*job*/) { return build; }};
}

}  // namespace tmix::cli
