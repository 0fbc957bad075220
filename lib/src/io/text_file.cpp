#include "tmix/io/text_file.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/locale/utf.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "tmix/base/error.hpp"

namespace tmix {
namespace {

/// A larger file is mapped, which saves a copy of it.
constexpr std::size_t mapped_size = 1 << 24;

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
  if (text_.starts_with("\xef\xbb\xbf")) text_.remove_prefix(3);
  if (const auto bad = from_first_bad_byte(text_); !bad.empty()) {
    fail(bad, "this is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, \"CSV UTF-8\")");
  }
}

TextFile TextFile::load(const std::filesystem::path& path, Notify notify, const Context& context) {
  const bool piped = path == "-";
  std::string name = piped ? "standard input" : path.string();
  const auto unreadable = [&] {
    return InputError(fmt::format("cannot read {}: {}", name, std::strerror(errno)));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
      piped ? nullptr : std::fopen(path.c_str(), "rb"), std::fclose);
  std::FILE* stream = piped ? stdin : opened.get();
  if (stream == nullptr) throw unreadable();

  const auto require_room = [&](std::size_t bytes) {
    context.require_memory(8.0 * static_cast<double>(bytes), "reading " + name);
  };
  std::error_code no_size;
  if (const std::size_t size = std::filesystem::file_size(path, no_size);
      !no_size && size > mapped_size) {
    require_room(size);
    void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fileno(stream), 0);
    if (bytes == MAP_FAILED) throw unreadable();
    TextFile file(name, "", std::move(notify));
    file.take({bytes, [size](void* mapping) { munmap(mapping, size); }},
              {static_cast<const char*>(bytes), size});
    return file;
  }
  std::string text;
  std::array<char, 1 << 16> block{};
  while (std::feof(stream) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), stream));
    context.check();
    if (std::ferror(stream) != 0) throw unreadable();
    require_room(text.size());
  }
  return {std::move(name), std::move(text), std::move(notify)};
}

std::string TextFile::extension() const {
  return boost::to_lower_copy(std::filesystem::path(name_).extension().string());
}

long TextFile::line_of(std::string_view part) const {
  const char line_end = text_.find('\n') == std::string_view::npos ? '\r' : '\n';
  return 1 + std::count(text_.data(), part.data(), line_end);
}

void TextFile::fail(std::string_view part, std::string_view message) const {
  throw InputError(fmt::format("{}, line {}: {}", name_, line_of(part), message));
}

void TextFile::fail(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", name_, message));
}

void TextFile::notice(std::string_view message) const {
  if (notify_) notify_(fmt::format("{}: {}", name_, message));
}

}  // namespace tmix
