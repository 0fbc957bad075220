#pragma once

#include <array>
#include <cstdint>

namespace tmix {

/// Some of the values 0, …, 63. It goes by tables of bytes, since the baseline x86-64 has no
/// instruction to count or select bits.
class ValueSet {
 public:
  static constexpr int capacity = 64;

  /// 0, …, count − 1. Precondition: 1 ≤ count ≤ capacity.
  explicit ValueSet(int count) : bits_(~std::uint64_t{0} >> (capacity - count)) {}

  void erase_if(bool condition, int value) { bits_ &= ~(std::uint64_t{condition} << value); }

  int size() const {
    int count = bytes[bits_ & 255].size;
    for (std::uint64_t rest = bits_ >> 8; rest != 0; rest >>= 8) count += bytes[rest & 255].size;
    return count;
  }

  /// In increasing order. Precondition: 0 ≤ rank < size().
  int operator[](int rank) const {
    for (int shift = 0;; shift += 8) {
      const Byte& byte = bytes[bits_ >> shift & 255];
      if (rank < byte.size) return shift + byte.members[rank];
      rank -= byte.size;
    }
  }

 private:
  struct Byte {
    std::uint8_t size;
    std::array<std::uint8_t, 8> members;
  };

  static constexpr std::array<Byte, 256> bytes = [] {
    std::array<Byte, 256> table{};
    for (unsigned set = 0; set < table.size(); ++set) {
      for (std::uint8_t bit = 0; bit < 8; ++bit) {
        if ((set >> bit & 1) != 0) table[set].members[table[set].size++] = bit;
      }
    }
    return table;
  }();

  std::uint64_t bits_;
};

}  // namespace tmix
