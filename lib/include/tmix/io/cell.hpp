#pragma once

#include <optional>
#include <string>
#include <variant>

#include "tmix/base/estimate.hpp"

namespace tmix {

/// JSON and CSV are data formats, for programs. The others are display formats, for readers.
enum class Format { text, csv, json, markdown, latex };

inline bool is_data(Format format) { return format == Format::csv || format == Format::json; }

/// An integer known to lie between two bounds, with the best estimate of it.
struct Bracket {
  std::optional<Integer> estimate;
  Integer low;
  std::optional<Integer> high;
};

/// One value of a table.
class Cell {  // NOLINT(bugprone-exception-escape): only GMP running out of memory could throw.
 public:
  /// A missing value.
  Cell() = default;
  Cell(bool value) : value_(value) {}
  Cell(std::integral auto value) : value_(Integer(static_cast<long>(value))) {}
  Cell(Integer value) : value_(std::move(value)) {}
  /// A parameter: written as a decimal where it is one, otherwise as a fraction.
  Cell(Rational value) : value_(std::move(value)) {}
  /// Taken at face value. A computed number should be an Estimate.
  Cell(double value) : value_(value) {}
  /// Written with its known digits only, or as a fraction if it is exact.
  Cell(Estimate value) : value_(std::move(value)) {}
  Cell(Bracket value) : value_(std::move(value)) {}
  /// Text, which stays text in every format.
  Cell(std::string value) : value_(std::move(value)) {}
  Cell(const char* value) : value_(std::string(value)) {}
  template <class T>
  Cell(const std::optional<T>& value) : Cell(value ? Cell(*value) : Cell()) {}

  bool missing() const { return std::holds_alternative<std::monostate>(value_); }

  /// Null if the value is of another type.
  template <class T>
  const T* get_if() const {
    return std::get_if<T>(&value_);
  }

  /// The value as the format spells it, escaped. Display formats keep at most `digits` significant
  /// digits of a number that is not exact, and data formats keep all that are known.
  std::string write(Format format, int digits = 6) const;

 private:
  std::variant<std::monostate, bool, Integer, Rational, double, Estimate, Bracket, std::string>
      value_;
};

}  // namespace tmix
