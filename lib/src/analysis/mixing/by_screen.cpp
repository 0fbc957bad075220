#include "analysis/mixing/crossing.hpp"
#include "analysis/mixing/screen.hpp"

namespace tmix {

bool can_screen(const Search& search) {
  return !search.start && Screen::applies(search.analysis, search.distance, norm_limit(search));
}

void search_by_screen(Search& search) {
  Crossings crossings(search);
  crossings.follow(crossings.likely_starts());
  const double limit = norm_limit(search);
  Screen screen(search.analysis, search.distance, search.low.get_si(), limit, crossings.decay());
  crossings.follow(screen.leaders());

  // A start that is dropped stays mixed at any later time.
  std::vector<Index> starts = search.open_starts();
  std::erase_if(starts, [&](Index x) { return crossings.followed(x); });
  crossings.follow(
      screen.survivors(starts, search.low.get_si(), limit, search.failure_probability));
  crossings.conclude("screen");
}

}  // namespace tmix
