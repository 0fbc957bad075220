#pragma once

#include <functional>
#include <span>

#include "tmix/analysis/matrix_types.hpp"

namespace tmix {

class Analysis;

/// Calls visit(i, law) with the row of Pᵗ for `start` at t = times[i], in doubles, by sparse steps
/// or by squaring, whichever is cheaper. Precondition: the times do not fall, and none is negative.
void for_laws(const Analysis& analysis, Index start, std::span<const std::int64_t> times,
              const std::function<void(std::size_t, const Vector<double>&)>& visit);

/// π in doubles. With several closed classes, the even mixture of their laws.
Vector<double> stationary_law(const Analysis& analysis);

}  // namespace tmix
