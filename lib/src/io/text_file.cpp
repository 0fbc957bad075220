#include "tmix/io/text_file.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/locale/utf.hpp>

#include "io/byte_source.hpp"
#include "io/npy.hpp"
#include "tmix/base/error.hpp"

namespace tmix {
namespace {

/// A larger file is mapped, which saves a copy of it.
constexpr std::size_t mapped_size = 1 << 22;

/// The text from its first NUL or byte that is not UTF-8; empty if there is none.
std::string_view from_first_bad_byte(std::string_view text) {
  unsigned char seen = 0;
  for (const char c : text) seen |= static_cast<unsigned char>(c | (c - 1));
  if (seen < 0x80) return {};
  using Utf8 = boost::locale::utf::utf_traits<char>;
  for (auto next = text.begin(); next != text.end();) {
    const auto here = next;
    const auto code = Utf8::decode(next, text.end());
    if (code == 0 || !boost::locale::utf::is_valid_codepoint(code)) return {here, text.end()};
  }
  return {};
}

}  // namespace

TextFile::TextFile(std::string name, std::string text, Notify notify)
    : name_(std::move(name)), notify_(std::move(notify)) {
  const auto kept = std::make_shared<const std::string>(std::move(text));
  take(kept, *kept);
}

void TextFile::take(std::shared_ptr<const void> storage, std::string_view text) {
  storage_ = std::move(storage);
  text_ = text;
  if (is_npy(text_)) {
    try {
      const auto numbers = std::make_shared<const std::string>(npy_as_text(text_));
      text_ = *numbers;
      storage_ = numbers;
    } catch (const InputError& error) {
      fail(error.what());
    }
    from_array_ = true;
    return;
  }
  require_plain_text(name_, text_);
  if (text_.find('\n') == text_.npos && text_.find('\r') != text_.npos) {
    const auto lines = std::make_shared<std::string>(text_);
    std::ranges::replace(*lines, '\r', '\n');
    return take(lines, *lines);
  }
  if (text_.starts_with("\xef\xbb\xbf")) text_.remove_prefix(3);
  if (const auto bad = from_first_bad_byte(text_); !bad.empty()) {
    fail(bad, "this is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, \"CSV UTF-8\")");
  }
}

TextFile TextFile::load(const std::filesystem::path& path, Notify notify, const Context& context) {
  ByteSource source(path, context);
  return load(source, {}, std::move(notify));
}

TextFile TextFile::load(ByteSource& source, std::string opening, Notify notify) {
  const std::size_t size = source.size().value_or(0);
  if (size <= mapped_size) {
    source.append_rest(opening);
    return {source.name(), std::move(opening), std::move(notify)};
  }
  source.require_room(size);
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, source.descriptor(), 0);
  if (bytes == MAP_FAILED) source.fail();
  TextFile file(source.name(), "", std::move(notify));
  file.take({bytes, [size](void* mapping) { munmap(mapping, size); }},
            {static_cast<const char*>(bytes), size});
  return file;
}

std::string TextFile::extension() const {
  return boost::to_lower_copy(std::filesystem::path(name_).extension().string());
}

long TextFile::line_of(std::string_view part) const {
  return 1 + std::count(text_.data(), part.data(), '\n');
}

void TextFile::fail(std::string_view part, std::string_view message) const {
  if (std::less()(part.data(), text_.data()) ||
      std::less()(text_.data() + text_.size(), part.data()))
    fail(message);
  throw InputError(fmt::format("{}, line {}: {}", name_, line_of(part), message));
}

void TextFile::fail(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", name_, message));
}

void TextFile::notice(std::string_view message) const {
  if (notify_) notify_(fmt::format("{}: {}", name_, message));
}

}  // namespace tmix
