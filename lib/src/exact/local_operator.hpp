#pragma once

#include <array>

#include "exact/site_tables.hpp"
#include "tmix/analysis/operator.hpp"

namespace tmix {

/// The Operator of a reversible LocalChain. It holds the diagonal of P and the tables, and no more.
class LocalOperator final : public Operator {
 public:
  /// Of `law`, only the fields about π and the spectrum are read.
  LocalOperator(SiteTables tables, Facts law);

  const Facts& facts() const override { return facts_; }
  void apply(Side side, const Sweep& sweep, const Dense<double>& in, const Dense<double>& base,
             Dense<double>& out) const override;
  void apply(Side side, const Sweep& sweep, const Dense<float>& in, const Dense<float>& base,
             Dense<float>& out) const override;
  double dirichlet_form(const Vector<double>& v, int sign) const override;

  /// How many states may stay where they are.
  Index holding_states() const { return static_cast<Index>((diagonal_.array() > 0).count()); }

 private:
  template <class Real>
  void sweep_with(const Vector<Real>& table, const Sweep& sweep, const Dense<Real>& in,
                  const Dense<Real>& base, Dense<Real>& out) const;

  SiteTables tables_;
  Facts facts_;
  Vector<double> diagonal_;
  /// By Side.
  std::array<Vector<double>, 3> doubles_;
  std::array<Vector<float>, 3> floats_;
};

}  // namespace tmix
