#pragma once

#include <functional>

#include "tmix/io/table_writer.hpp"

namespace tmix {

/// A page that needs no other file and runs no script. Every string given to it stays text.
class HtmlPage {
 public:
  explicit HtmlPage(std::string title) : title_(std::move(title)) {}

  void heading(std::string_view text);
  void paragraph(std::string_view text);
  /// In small print.
  void note(std::string_view text);
  void code(std::string_view text);
  void list(const std::vector<std::string>& items);
  /// The columns that a reader is shown and that have a value, with cells as in Format::text.
  void table(const std::vector<Column>& columns, const std::vector<std::vector<Cell>>& rows,
             int digits = 6);
  /// `draw` writes an `<svg>` element. If it throws, nothing is added.
  void picture(const std::function<void(std::ostream&)>& draw);

  void write(std::ostream& out) const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace tmix
