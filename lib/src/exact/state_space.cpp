#include "tmix/exact/state_space.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <numeric>

#include "tmix/base/error.hpp"
#include "tmix/chain/partition.hpp"

namespace tmix {
namespace {

[[noreturn]] void refuse(const std::string& count, double limit, const Context& context) {
  throw LimitError(
      fmt::format("the model has {} states; the limit is {:.0f} with {:.3g} GB of memory", count,
                  limit, static_cast<double>(context.max_memory) / 1e9));
}

}  // namespace

StateSpace::StateSpace(const WordRules& rules, const Context& context)
    : values_(rules.values), unlabeled_(rules.unlabeled) {
  // Earlier sites take the higher bits, so that keys sort as words do.
  const int bits = std::max<int>(1, std::bit_width(static_cast<unsigned>(rules.values - 1)));
  const int per_limb = std::min(rules.sites, 64 / bits);
  mask_ = (std::uint64_t{1} << bits) - 1;
  width_ = (rules.sites + per_limb - 1) / per_limb;
  for (int site = 0; site < rules.sites; ++site) {
    slots_.push_back({site / per_limb, (per_limb - 1 - site % per_limb) * bits});
  }
  list(rules, context);
  if (!rules.order.empty()) sort_keys();
  if (width_ > 1 || keys_.back() + 1 != keys_.size()) build_table();
}

void StateSpace::list(const WordRules& rules, const Context& context) {
  const double bytes_per_state = working_bytes_per_state + 16.0 * static_cast<double>(width_);
  const double limit =
      std::min(1e9, std::floor(static_cast<double>(context.max_memory) / bytes_per_state));
  if (!rules.admits && !rules.weighs && std::pow(rules.values, rules.sites) > limit) {
    refuse(rules.sites == 1 ? fmt::format("{}", rules.values)
                            : fmt::format("{}^{}", rules.values, rules.sites),
           limit, context);
  }
  if (rules.state_count && *rules.state_count > limit) {
    refuse(to_string(Wide(*rules.state_count), 12), limit, context);
  }
  // Counting up to the limit can take a minute, so a long search asks how far it has to go.
  const Index second_look = std::max(2, 4'000'000 / rules.sites);
  search_words(rules, context, [&](const Word& word) {
    if (++size_ > limit) refuse(fmt::format("at least {}", size_), limit, context);
    if (size_ == second_look) {
      if (const double digits = estimate_log_states(rules); digits > std::log10(4 * limit)) {
        refuse(fmt::format("at least {} and, by sampling, 10^{:.0f} or more", size_,
                           std::floor(digits)),
               limit, context);
      }
    }
    keys_.resize(keys_.size() + width_);
    pack(word, &keys_[keys_.size() - width_]);
    return true;
  });
}

void StateSpace::sort_keys() {
  if (width_ == 1) return std::sort(keys_.begin(), keys_.end());
  std::vector<Index> order(size_);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::ranges::lexicographical_compare,
                    [this](Index i) { return key(i); });
  std::vector<std::uint64_t> sorted;
  for (const Index state : order) std::ranges::copy(key(state), std::back_inserter(sorted));
  keys_ = std::move(sorted);
}

void StateSpace::build_table() {
  table_.assign(std::bit_ceil(3 * static_cast<std::size_t>(size_)), absent);
  for (Index state = 0; state < size_; ++state) {
    std::size_t i = bucket(key(state));
    while (table_[i] != absent) i = (i + 1) & (table_.size() - 1);
    table_[i] = state;
  }
}

void StateSpace::pack(const Word& word, std::uint64_t* key) const {
  for (int site = 0, limb = 0; site < std::ssize(slots_); ++limb) {
    std::uint64_t packed = 0;
    for (; site < std::ssize(slots_) && slots_[site].limb == limb; ++site) {
      packed |= static_cast<std::uint64_t>(word[site]) << slots_[site].shift;
    }
    key[limb] = packed;
  }
}

void StateSpace::unpack(Index state, Word& word) const {
  const auto packed = key(state);
  word.resize(slots_.size());
  for (std::size_t site = 0; site < slots_.size(); ++site) {
    word[site] = static_cast<int>(packed[slots_[site].limb] >> slots_[site].shift & mask_);
  }
}

Word StateSpace::word(Index state) const {
  Word result;
  unpack(state, result);
  return result;
}

Index StateSpace::find(const Word& word) const {
  const auto fits = [this](int value) { return static_cast<std::uint64_t>(value) <= mask_; };
  if (word.size() != slots_.size() || !std::ranges::all_of(word, fits)) return absent;
  std::vector<std::uint64_t> packed(width_);
  pack(unlabeled_ ? relabeled(word) : word, packed.data());
  return find_key(std::span<const std::uint64_t>(packed));
}

Integer StateSpace::labellings(Index state) const {
  return unlabeled_ ? tmix::labellings(word(state), values_) : Integer(1);
}

}  // namespace tmix
