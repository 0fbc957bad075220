#include "analysis/cache.hpp"
#include "analysis/eigen/krylov.hpp"
#include "analysis/eigen/mode_search.hpp"

namespace tmix {
namespace {

class InverseSearch final : public ModeSearch {
 public:
  InverseSearch(const Analysis& analysis, std::unique_ptr<Absorber<double>> solver)
      : ModeSearch(analysis, 1),
        solver_(std::move(solver)),
        solver_error_(to_double(solver_->error(analysis.cache().entry_error))) {}

  bool smooth(Dense<double>& functions) const override {
    functions = solver_->solve(functions, Direction::backward);
    return true;
  }

 private:
  Vector<double> invert(Vector<double> v) const {
    deflate(v);
    const Dense<double> function = v.cwiseQuotient(root_pi_);
    v = solver_->solve(function, Direction::backward).col(0).cwiseProduct(root_pi_);
    // Twice, since what is removed can be many orders of magnitude above what stays.
    deflate(v);
    deflate(v);
    return v;
  }

  std::optional<Mode> next(Vector<double> v, double accuracy) const override {
    double scale = 1;
    for (int round = 0; round < 2; ++round) {
      v = invert(v);
      v /= scale = v.stableNorm();
    }
    if (!comfortable(scale)) return std::nullopt;
    const LinearMap map = [&](const Vector<double>& u) -> Vector<double> {
      return invert(u) / scale;
    };
    auto pair =
        largest_eigenpair(map, v, {.tolerance = accuracy / 4, .max_products = 600, .subspace = 8});
    if (!pair || pair->value <= 0) return std::nullopt;
    const double rate = 1 / (pair->value * scale);
    return Mode{rate, rate * (pair->residual + solver_error_), std::move(pair->vector)};
  }

  std::unique_ptr<Absorber<double>> solver_;
  double solver_error_;
};

}  // namespace

std::unique_ptr<Absorber<double>> grounded_solver(const Analysis& analysis) {
  Index likeliest = 0;
  equilibrium(analysis).pi.maxCoeff(&likeliest);
  std::vector<bool> absorbing(analysis.size());
  absorbing[likeliest] = true;
  auto solver = make_absorber(analysis.matrix(), absorbing, analysis.context());
  return isfinite(solver->error(0)) ? std::move(solver) : nullptr;
}

ModeSearch* inverse_search(const Analysis& analysis) {
  auto& search = analysis.cache().inverse;
  if (!search && analysis.classes().irreducible() && chain_operator(analysis).facts().pi_min > 0) {
    if (auto solver = grounded_solver(analysis)) {
      search = std::make_shared<InverseSearch>(analysis, std::move(solver));
    }
  }
  return search.get();
}

}  // namespace tmix
