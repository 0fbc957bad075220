#include "io/escape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

namespace tmix {
namespace {

using Replacements = std::initializer_list<std::pair<std::string_view, std::string_view>>;

bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }

/// Puts a backslash before each `special` character and makes control characters spaces.
std::string replace(std::string_view text, std::string_view special, Replacements others = {}) {
  std::string result;
  while (!text.empty()) {
    const auto* match = std::ranges::find_if(
        others, [&](const auto& other) { return text.starts_with(other.first); });
    if (match != others.end()) {
      result += match->second;
      text.remove_prefix(match->first.size());
      continue;
    }
    if (special.find(text[0]) != std::string_view::npos) result += '\\';
    result += is_control(text[0]) ? ' ' : text[0];
    text.remove_prefix(1);
  }
  return result;
}

std::string escape_json(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    if (is_control(c)) {
      result += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      result += c;
    }
  }
  return result + '"';
}

std::string escape_csv(std::string_view text) {
  std::string result = resembles_formula(text) ? "'" : "";
  for (const char c : text) result.append(c == '"' ? 2 : 1, c);
  const bool plain = text.find_first_of(",;\"\t\r\n #%{") == std::string_view::npos &&  //
                     !text.starts_with("//") && !text.starts_with("```");
  return plain ? result : '"' + result + '"';
}

std::string escape_latex(std::string_view text) {
  // A bracket or star after the \\ that ends a row would be taken for its argument.
  return replace(text, "&%$#_{}",
                 {{"\\", "\\textbackslash{}"},
                  {"~", "\\textasciitilde{}"},
                  {"^", "\\textasciicircum{}"},
                  {"<", "\\textless{}"},
                  {">", "\\textgreater{}"},
                  {"|", "\\textbar{}"},
                  {"[", "{[}"},
                  {"--", "-{}-{}"},
                  {"*", "{*}"},
                  {"π", "$\\pi$"},
                  {"ε", "$\\varepsilon$"},
                  {"λ", "$\\lambda$"},
                  {"β", "$\\beta$"},
                  {"≤", "$\\le$"},
                  {"≥", "$\\ge$"},
                  {"−", "$-$"}});
}

}  // namespace

bool resembles_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  if (text.empty() || std::string_view("=+-@\t\r").find(text[0]) == std::string_view::npos) {
    return false;
  }
  const bool negative_number = text[0] == '-' && text.size() > 1 &&
                               text.find_first_not_of("0123456789.", 1) == std::string_view::npos;
  return !negative_number;
}

std::string escape(std::string_view text, Format format) {
  switch (format) {
    case Format::json:
      return escape_json(text);
    case Format::csv:
      return escape_csv(text);
    case Format::markdown:
      return replace(text, "\\`*_[]|~$", {{"<", "&lt;"}, {">", "&gt;"}, {"&", "&amp;"}});
    case Format::latex:
      return escape_latex(text);
    case Format::text:
      break;
  }
  return replace(text, "");
}

std::string escape_dot(std::string_view text) {
  // Graphviz keeps names that start with a percent sign for itself.
  const bool reserved = text.starts_with('%');
  return (reserved ? "\"&#37;" : "\"") +
         replace(text.substr(reserved ? 1 : 0), "\\\"", {{"&", "&amp;"}}) + '"';
}

std::string unescape_dot(std::string_view name) {
  return replace(name, "", {{"\\\\", "\\"}, {"&amp;", "&"}, {"&#37;", "%"}});
}

}  // namespace tmix
