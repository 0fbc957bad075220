#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "tmix/base/context.hpp"

namespace tmix {

class ByteSource;

/// Told of each choice that a reader made and its user should know of.
using Notify = std::function<void(const std::string& notice)>;

/// UTF-8 text in memory, with the name that messages give it. Copies share the text.
class TextFile {
 public:
  /// Throws InputError, naming the line, unless the text is UTF-8. The bytes of a NumPy
  /// array are taken too, and become a row of numbers on each line.
  TextFile(std::string name, std::string text, Notify notify = nullptr);

  /// `-` is standard input. Throws InputError if the file cannot be read, and LimitError if it is
  /// larger than an eighth of the memory limit, which leaves room for what is read from it.
  static TextFile load(const std::filesystem::path& path, Notify notify = nullptr,
                       const Context& context = {});
  /// The same for a source whose first bytes, `opening`, have been read.
  static TextFile load(ByteSource& source, std::string opening, Notify notify);

  const std::string& name() const { return name_; }
  /// Without a byte-order mark.
  std::string_view text() const { return text_; }
  /// Whether it came from a NumPy array, so has no titles or labels.
  bool from_array() const { return from_array_; }
  /// In lower case, with its dot.
  std::string extension() const;

  /// The line, from 1, on which `part` of text() starts. Linear time.
  long line_of(std::string_view part) const;
  /// Throws InputError, with the file's name and the line of `part` (if it is a part of text())
  /// before the message.
  [[noreturn]] void fail(std::string_view part, std::string_view message) const;
  [[noreturn]] void fail(std::string_view message) const;
  void notice(std::string_view message) const;

 private:
  void take(std::shared_ptr<const void> storage, std::string_view text);

  std::string name_;
  std::shared_ptr<const void> storage_;
  std::string_view text_;
  Notify notify_;
  bool from_array_ = false;
};

}  // namespace tmix
