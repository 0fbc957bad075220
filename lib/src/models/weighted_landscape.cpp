#include "tmix/models/weighted_landscape.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tmix/base/error.hpp"

namespace tmix {

WeightedLandscape::WeightedLandscape(const std::vector<Number>& weights) {
  if (weights.empty()) throw InputError("a landscape needs at least one weight");
  for (const Number& weight : weights) {
    if (sgn(weight.exact()) <= 0) {
      throw InputError(fmt::format("the weight of state {} is {}, but must be positive",
                                   weights_.size(), to_string(weight.exact())));
    }
    weights_.push_back(weight.exact());
    rounded_.push_back(to_double(weight.exact()));
  }
  const auto [least, most] = std::ranges::minmax(rounded_);
  if (least < 1e-140 || most > 1e140) rounded_.clear();
}

}  // namespace tmix
