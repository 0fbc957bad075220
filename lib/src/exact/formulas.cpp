#include "exact/formulas.hpp"

#include "tmix/base/parallel.hpp"
#include "tmix/base/random.hpp"

namespace tmix {
namespace {

template <class S>
constexpr std::int64_t grain = is_double<S> ? 8192 : 256;

/// min(1, exp(−energy)), or what it leaves of 1.
template <class S>
S verdict(const S& energy, bool accepted) {
  if (energy <= 0) return accepted ? 1 : 0;
  return std::max<S>(accepted ? exp(-energy) : -expm1(-energy), least_probability<S>());
}

std::vector<double> rounded(const std::vector<Wide>& values) {
  std::vector<double> result(values.size());
  std::ranges::transform(values, result.begin(), [](const Wide& value) {
    return value > 0 ? std::max(to_double(value), stand_in) : 0;
  });
  return result;
}

}  // namespace

std::size_t Formulas::Hash::operator()(const Product& product) const noexcept {
  const auto pair = [](std::uint64_t high, std::uint32_t low) { return high << 32 | low; };
  return mix_bits(mix_bits(pair(product.earlier, product.subject)) +
                  pair(product.from, product.to) * 8 + static_cast<int>(product.kind));
}

int Formulas::times(const Product& product) {
  const auto [entry, is_new] = known_products_.try_emplace(product, static_cast<int>(size()));
  if (is_new) products_.push_back(product);
  return entry->second;
}

int Formulas::constant(const Factor& factor) {
  for (auto [entry, end] = known_constants_.equal_range(factor.rounded()); entry != end; ++entry) {
    const Weight& known = constants_[entry->second];
    if (known.factor == factor.exact().factor && known.energy == factor.exact().energy) {
      return entry->second;
    }
  }
  constants_.push_back(factor.exact());
  return known_constants_.emplace(factor.rounded(), std::ssize(constants_) - 1)->second;
}

int Formulas::bath(const std::vector<int>& levels) {
  const auto [entry, is_new] = known_baths_.try_emplace(levels, bath_starts_.back());
  if (is_new) {
    options_.insert(options_.end(), levels.begin(), levels.end());
    bath_starts_.push_back(static_cast<int>(options_.size()));
  }
  return entry->second;
}

void Formulas::seal() {
  known_products_ = decltype(known_products_)();
  known_constants_ = decltype(known_constants_)();
  known_baths_ = decltype(known_baths_)();
}

int Formulas::roundings() const {
  int widest_bath = 0;
  for (std::size_t i = 1; i < bath_starts_.size(); ++i) {
    widest_bath = std::max(widest_bath, bath_starts_[i] - bath_starts_[i - 1]);
  }
  std::vector<int> count(size());
  for (std::size_t i = 1; i < size(); ++i) {
    const Kind kind = products_[i].kind;
    const int own = kind == Kind::share ? 4 + 2 * widest_bath : kind < Kind::acceptance ? 2 : 6;
    count[i] = count[products_[i].earlier] + own;
  }
  return std::ranges::max(count);
}

template <class S>
std::vector<S> Formulas::shares(const Boltzmann<S>& weight) const {
  std::vector<S> result(options_.size());
  parallel_chunks(std::ssize(bath_starts_) - 1, grain<S>, [&](Index first, Index last) {
    for (Index bath = first; bath < last; ++bath) {
      const int begin = bath_starts_[bath], end = bath_starts_[bath + 1];
      int best = options_[begin];
      for (int i = begin; i < end; ++i) best = weight.likelier(best, options_[i]);
      S total = 0;
      for (int i = begin; i < end; ++i) total += result[i] = weight(best, options_[i]);
      for (int i = begin; i < end; ++i) result[i] /= total;
    }
  });
  return result;
}

template <class S>
std::vector<S> Formulas::evaluate(const CostLevels& levels, const Rational& beta) const {
  if constexpr (is_double<S>) {
    // Such a β times a rise may underflow, and a move that is rejected must stay so.
    if (sgn(beta) != 0 && abs(beta) < 1e-200) return rounded(evaluate<Wide>(levels, beta));
  }
  const Boltzmann<S> weight(levels, beta);
  const std::vector<S> share = shares(weight);
  const auto term = [&](const Product& product) -> S {
    const auto [earlier, kind, subject, from, to] = product;
    if (kind == Kind::share) return share[subject];
    if (kind == Kind::one_in) return S(1) / subject;
    if (kind == Kind::constant) return constants_[subject].template to<S>();
    if (kind == Kind::complement) return constants_[subject].template complement<S>();
    if (subject == none) return verdict(weight.energy(from, to), kind == Kind::acceptance);
    // The two parts of the exponent may nearly cancel.
    const WidePrecision wider(WidePrecision::bits() + 128);
    const Wide energy = Boltzmann<Wide>(levels, beta).energy(from, to) - constants_[subject].log();
    return verdict(convert<S>(energy), kind == Kind::acceptance);
  };
  std::vector<S> values(size());
  parallel_chunks(std::ssize(values), grain<S>, [&](Index first, Index last) {
    for (Index i = first; i < last; ++i) values[i] = term(products_[i]);
  });
  const S least = least_probability<S>();
  for (std::size_t i = 1; i < size(); ++i) {
    const S& earlier = values[products_[i].earlier];
    values[i] = values[i] == 0 || earlier == 0 ? S(0) : std::max<S>(values[i] * earlier, least);
  }
  return values;
}

template std::vector<double> Formulas::evaluate(const CostLevels&, const Rational&) const;
template std::vector<Wide> Formulas::evaluate(const CostLevels&, const Rational&) const;

}  // namespace tmix
