#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "tmix/base/random.hpp"
#include "tmix/exact/word_search.hpp"

namespace tmix {

/// Every state of a model, in lexicographic order, as keys packed into machine words.
class StateSpace {
 public:
  static constexpr Index absent = -1;
  /// What the analyses need for each state, besides P.
  static constexpr double working_bytes_per_state = 800;

  /// Throws LimitError if there are too many states to analyse, and InputError if there are none.
  StateSpace(const WordRules& rules, const Context& context);

  Index size() const { return size_; }
  void unpack(Index state, Word& word) const;
  Word word(Index state) const;
  /// `absent` if the word is not a state. Any labelling finds its partition.
  Index find(const Word& word) const;

  /// Whether the states are partitions. See Unlabeled.
  bool unlabeled() const { return unlabeled_; }
  /// The number of words that the state stands for.
  Integer labellings(Index state) const;

  /// find(word), given that it differs from the state `origin` at most at the `changed` sites.
  /// `scratch` saves an allocation.
  Index find_near(Index origin, const Word& word, std::span<const int> changed,
                  std::vector<std::uint64_t>& scratch) const {
    if (unlabeled_) return find(word);
    const auto from = key(origin);
    if (width_ == 1) {
      std::uint64_t near = from[0];
      for (const int site : changed) write(&near, site, word[site]);
      return near == from[0] ? origin : find_key(std::span<const std::uint64_t, 1>(&near, 1));
    }
    scratch.assign(from.begin(), from.end());
    for (const int site : changed) write(scratch.data(), site, word[site]);
    return find_key(std::span<const std::uint64_t>(scratch));
  }

 private:
  struct Slot {
    int limb;
    int shift;
  };

  std::span<const std::uint64_t> key(Index state) const {
    return {keys_.data() + static_cast<std::size_t>(state) * width_, width_};
  }

  void write(std::uint64_t* key, int site, int value) const {
    const auto [limb, shift] = slots_[site];
    key[limb] = (key[limb] & ~(mask_ << shift)) | static_cast<std::uint64_t>(value) << shift;
  }

  std::size_t bucket(const auto& key) const {
    std::uint64_t hash = 0;
    for (const std::uint64_t limb : key) hash = mix_bits(hash ^ limb);
    return hash & (table_.size() - 1);
  }

  template <std::size_t Width>
  Index find_key(std::span<const std::uint64_t, Width> wanted) const {
    if (table_.empty()) return wanted[0] < keys_.size() ? static_cast<Index>(wanted[0]) : absent;
    for (std::size_t i = bucket(wanted);; i = (i + 1) & (table_.size() - 1)) {
      const Index state = table_[i];
      if (state == absent) return absent;
      if (Width == 1 ? keys_[state] == wanted[0] : std::ranges::equal(wanted, key(state))) {
        return state;
      }
    }
  }

  void pack(const Word& word, std::uint64_t* key) const;
  void list(const WordRules& rules, const Context& context);
  void sort_keys();
  void build_table();

  int values_;
  bool unlabeled_;
  std::vector<Slot> slots_;
  std::uint64_t mask_ = 0;
  std::size_t width_ = 0;
  Index size_ = 0;
  std::vector<std::uint64_t> keys_;
  /// Open addressing. Empty when each key is its own index.
  std::vector<Index> table_;
};

}  // namespace tmix
