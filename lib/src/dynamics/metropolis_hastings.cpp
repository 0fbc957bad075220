#include "tmix/dynamics/metropolis_hastings.hpp"

#include <fmt/core.h>

#include "tmix/base/error.hpp"

namespace tmix {
namespace {

void check_row(const std::map<int, Number>& row, int from, int states) {
  Rational sum = 0;
  for (const auto& [to, chance] : row) {
    if (to < 0 || to >= states) {
      throw InputError(
          fmt::format("row {} of the proposal leads to {}, which has no row", from, to));
    }
    if (sgn(chance.exact()) < 0) {
      throw InputError(fmt::format("row {} of the proposal has the negative entry {}", from,
                                   to_string(chance.exact())));
    }
    sum += chance.exact();
  }
  if (sum != 1) {
    throw InputError(fmt::format("row {} of the proposal sums to {}, not 1", from, to_string(sum)));
  }
}

}  // namespace

MetropolisHastings::MetropolisHastings(const Proposal& proposal) {
  const auto states = static_cast<int>(proposal.size());
  for (int from = 0; from < states; ++from) check_row(proposal[from], from, states);
  auto rows = std::make_shared<std::vector<Row>>(states);
  for (int from = 0; from < states; ++from) {
    Row& row = (*rows)[from];
    for (const auto& [to, chance] : proposal[from]) {
      if (sgn(chance.exact()) == 0) continue;
      const auto back = proposal[to].find(from);
      row.targets.push_back(to);
      row.chances.emplace_back(chance.exact());
      row.hastings.emplace_back(back == proposal[to].end()
                                    ? Rational(0)
                                    : Rational(back->second.exact() / chance.exact()));
    }
  }
  rows_ = std::move(rows);
}

void MetropolisHastings::require_states(int states) const {
  if (states == std::ssize(*rows_)) return;
  throw InputError(fmt::format("the landscape has {} states, but the proposal has {} rows", states,
                               rows_->size()));
}

}  // namespace tmix
