#pragma once

#include "io/links.hpp"

/// The formats that announce themselves. Each reader gives nothing for a file in another format.
namespace tmix {

/// Beyond this depth of subgraphs a file is refused.
inline constexpr int max_nesting = 100;

std::optional<Links> read_dimacs(const TextFile& file);
std::optional<Links> read_graphml(const TextFile& file);

/// An edge's weight is its `weight`, and its probability is its `label` or else its `weight`.
enum class DotValue { weight, probability };
std::optional<Links> read_dot(const TextFile& file, DotValue value);

/// Whether the text opens as DOT does.
bool is_dot(std::string_view text);
/// Throws unless DOT is within the limits and closes its strings and comments. Graphviz does not
/// recover from either fault.
void vet_dot(const TextFile& file);

}  // namespace tmix
