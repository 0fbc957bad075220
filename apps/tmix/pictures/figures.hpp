#pragma once

#include "arguments.hpp"
#include "results.hpp"
#include "tmix/io/plot.hpp"

/// The figure of each command's table. Precondition: it has a row.
namespace tmix::cli {

Figure table_figure(const Results& table, const Arguments& arguments);
Figure curve_figure(const Results& table, const Arguments& arguments);
Figure spectrum_figure(const Results& table, const Arguments& arguments);
Figure stationary_figure(const Results& table, const Arguments& arguments);
Figure hitting_figure(const Results& table, const Arguments& arguments);
Figure anneal_figure(const Results& table, const Arguments& arguments);

/// The most names that fit along an axis.
inline constexpr std::size_t most_categories = 40;

/// With Greek letters for the parameters that have them, as in "λ = 2".
std::string with_symbols(std::string text);
/// What sets the chain apart from the others, leaving out the axis with the key `except`.
std::string chain_name(const Results& table, const Results::Chain& chain,
                       const std::string& except = {});
/// A cell as a reader sees it, but with text as it is.
std::string text_of(const Cell& cell);
/// The values of --simulate for `key`, which has KEY_low and KEY_high beside it.
Span sampled_span(const Results& table, const Results::Row& row, const std::string& key);

}  // namespace tmix::cli
