#include "tmix/models/hardcore.hpp"

#include "single_site.hpp"

namespace tmix::cli {

ModelEntry hardcore_model() {
  const auto build = [](const Setting& setting) {
    return single_site_chain(HardCore(setting.required_graph(), {.lambda = setting["lambda"]}),
                             setting);
  };
  return {.name = "hardcore",
          .summary = "Independent sets, weighted by lambda^size",
          .graph = GraphUse::required,
          .parameters = {{.name = "lambda", .fallback = "1"}},
          .dynamics = single_site_dynamics<HardCore>("vertex", "occupancy"),
          .prepare = [=](Job& /*job*/) { return build; }};
}

}  // namespace tmix::cli
