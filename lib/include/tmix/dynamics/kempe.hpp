#pragma once

#include <vector>

#include "tmix/dynamics/pick_site.hpp"

namespace tmix {

/// For proper colourings: picks a vertex and a colour uniformly, and exchanges that colour with the
/// vertex's own on the vertex's component in those two colours.
struct Kempe {
  static constexpr bool symmetric = true;
  static constexpr bool moves_component = true;

  template <class X>
  void step(X& x, auto& chance) const {
    static_assert(X::ModelType::proper_colorings, "the model's states must be proper colourings");
    const int root = pick_site(x, chance);
    const int both = x[root] + chance.uniform(x.values());
    if (both == 2 * x[root]) return;
    // A neighbour that clashes with a recoloured vertex is in the component, and not yet
    // recoloured.
    thread_local std::vector<int> pending;
    x.set(root, both - x[root]);
    for (pending.assign(1, root); !pending.empty();) {
      const int v = pending.back();
      pending.pop_back();
      for (const int u : x.model().graph().neighbours(v)) {
        if (x[u] != x[v]) continue;
        x.set(u, both - x[u]);
        pending.push_back(u);
      }
    }
  }
};

}  // namespace tmix
