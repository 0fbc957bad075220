#include "tmix/chain/bonds.hpp"

#include <algorithm>
#include <map>

#include "tmix/base/error.hpp"

namespace tmix {

Bonds::Bonds(Graph graph, int values, const std::vector<Rational>& gains, const Rational& beta)
    : graph_(std::move(graph)), values_(values) {
  std::map<Rational, int> known;
  for (const Rational& gain : gains) {
    const auto [entry, is_new] = known.try_emplace(gain, std::ssize(gains_));
    if (is_new) gains_.push_back(gain);
    kinds_.push_back(entry->second);
  }
  if (gains_.size() == 1) kinds_.clear();
  set_beta(beta);
}

void Bonds::set_beta(const Rational& beta) {
  breaks_.clear();
  for (const Rational& gain : gains_) {
    if (sgn(beta) * sgn(gain) < 0) {
      throw InputError(
          "swendsen-wang and wolff need neighbours to attract, but beta x J is negative" +
          std::string(sgn(beta) < 0 ? " at beta = " + to_string(beta) : " on an edge"));
    }
    breaks_.emplace_back(Weight{.energy = beta * gain});
  }
}

Bonds Bonds::at(const Rational& beta) const {
  Bonds other = *this;
  other.set_beta(beta);
  return other;
}

int Bonds::ferromagnetic_sign() const {
  return std::ranges::any_of(gains_, [](const Rational& gain) { return sgn(gain) > 0; }) ? 1 : -1;
}

}  // namespace tmix
