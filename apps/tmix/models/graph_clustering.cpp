#include "models/graph_clustering.hpp"

#include "single_site.hpp"
#include "tmix/chain/partition.hpp"

namespace tmix::cli {

Builder graph_clustering(Job& job, GraphClustering::Cost cost,
                         const std::optional<NumberRows>& dissimilarities) {
  std::optional<Graph> table;
  if (dissimilarities) table = dissimilarity_graph(*dissimilarities);
  return [cost, table, unlabeled = job.arguments().has("unlabeled")](const Setting& setting) {
    const GraphClustering model(
        table ? *table : setting.required_graph(),
        {.clusters = to_int(setting["clusters"]), .beta = setting["beta"], .cost = cost});
    return single_site_chain(Unlabeled(model, unlabeled), setting);
  };
}

}  // namespace tmix::cli
