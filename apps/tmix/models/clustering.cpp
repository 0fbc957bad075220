#include "tmix/models/clustering.hpp"

#include "single_site.hpp"
#include "tmix/io/number_reader.hpp"

namespace tmix::cli {

namespace {

Builder prepare(Job& job) {
  const Arguments& arguments = job.arguments();
  arguments.choice<bool>("cost", {{"kmeans", true}});
  std::vector<std::string> columns;
  if (arguments.has("coordinates")) columns = split(arguments.text("coordinates"), ',');
  return
      [points = read_points(job.load(arguments.text("points")), columns)](const Setting& setting) {
        const Clustering::Parameters parameters{.clusters = to_int(setting["clusters"]),
                                                .beta = setting["beta"]};
        return single_site_chain(Clustering(points, parameters), setting);
      };
}

}  // namespace

ModelEntry clustering_model() {
  return {.name = "clustering",
          .summary = "Labellings of points, weighted by exp(-beta x cost)",
          .parameters = {{.name = "clusters", .count = true}, {.name = "beta"}},
          .flags = {"points", "coordinates", "cost"},
          .dynamics = single_site_dynamics<Clustering>("point", "cluster"),
          .prepare = prepare};
}

}  // namespace tmix::cli
