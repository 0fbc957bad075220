#include "analysis/mixing/sketch.hpp"

#include <boost/random/normal_distribution.hpp>

#include "analysis/blocks/evolve.hpp"
#include "analysis/blocks/products.hpp"
#include "tmix/base/parallel.hpp"
#include "tmix/base/random.hpp"

namespace tmix {
namespace {

constexpr Index test_count = 32, rows_per_stream = 2048;

/// Lets Boost's ziggurat draw from Random.
struct Engine {
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()() { return random.bits(); }

  Random random;
};

/// Calls fill(row, engine) with one stream for each run of rows, whatever the threads.
void for_random_rows(Index rows, std::uint64_t seed, std::uint64_t purpose, const auto& fill) {
  parallel_chunks(rows, rows_per_stream, [&](Index first, Index last) {
    Engine engine{Random(seed, purpose << 32 | first)};
    for (Index x = first; x < last; ++x) fill(x, engine);
  });
}

/// Each row times or over its scale, in another scalar.
template <class To, class From>
Dense<To> scale_rows(const From& block, const auto& scale) {
  Dense<To> result(block.rows(), block.cols());
  parallel_chunks(block.rows(), rows_per_stream, [&](Index first, Index last) {
    for (Index x = first; x < last; ++x) {
      result.row(x) = (block.row(x).template cast<double>() * scale(x)).template cast<To>();
    }
  });
  return result;
}

/// Gram–Schmidt through the Gram matrix, largest column first. Columns that are lost in rounding
/// become 0.
void orthonormalise(Dense<double>& block) {
  Dense<double> gram = inner_products(block, block);
  const Eigen::Index width = gram.cols();
  Dense<double> mix = Dense<double>::Identity(width, width),
                change = Dense<double>::Zero(width, width);
  const double noise = 1e-12 * gram.diagonal().maxCoeff();
  for (Eigen::Index j = 0, pivot = 0; j < width && gram.diagonal().maxCoeff(&pivot) > noise; ++j) {
    const double norm = std::sqrt(gram(pivot, pivot));
    const Eigen::RowVectorXd overlaps = gram.row(pivot) / norm;
    change.col(j) = mix.col(pivot) / norm;
    mix -= change.col(j) * overlaps;
    gram -= overlaps.transpose() * overlaps;
  }
  block = product<double>(block, change);
}

void append_columns(Dense<double>& matrix, Dense<double> columns) {
  if (matrix.cols() == 0) return matrix.swap(columns);
  Dense<double> wider(columns.rows(), matrix.cols() + columns.cols());
  parallel_chunks(wider.rows(), rows_per_stream, [&](Index first, Index last) {
    wider.middleRows(first, last - first) << matrix.middleRows(first, last - first),
        columns.middleRows(first, last - first);
  });
  matrix.swap(wider);
}

}  // namespace

double chi_squared_lower_quantile(int degrees, double probability) {
  // The series of the incomplete gamma function is below a geometric one.
  const double a = degrees / 2.0;
  const auto log_bound = [&](double x) {
    return a * std::log(x) - x - std::lgamma(a + 1) - std::log1p(-x / (a + 1));
  };
  double low = 0, high = a;
  for (int i = 0; i < 60; ++i) {
    const double middle = (low + high) / 2;
    (log_bound(middle) <= std::log(probability) ? low : high) = middle;
  }
  return 2 * low;
}

Sketch::Sketch(const Operator& op, const Vector<double>& weight, std::int64_t t, double scale,
               double decay, const Context& context)
    : op_(op),
      context_(context),
      root_weight_(weight.cwiseSqrt()),
      t_(t),
      scale_(scale),
      decay_(decay) {}

double Sketch::bytes(Index states, Index rank) {
  // C and Q, one of them twice while it grows; the tests, their residuals and three blocks.
  return 8.0 * states * (3 * rank + 2 * test_count + 3 * 16);
}

template <class Real>
Vector<double> Sketch::evolve(Side side, Dense<Real>& block, std::int64_t steps,
                              double tolerance) const {
  const Operator::Facts& facts = op_.facts();
  // A jump's error at x is its error in norm over √π(x).
  const double root_min = std::sqrt(facts.pi_min);
  const bool may_jump = is_double<Real> ? root_min > 0 : root_min > 1e-5 / std::sqrt(op_.size());
  // For tiny distances, stages short enough that each one's error is small beside its result.
  const bool staged = scale_ < 1e-3 && decay_ > 0;
  const auto stage = staged ? 1 + static_cast<std::int64_t>(std::min(1e15, 4 / decay_)) : steps;
  double uniform_error = 0, norm_error = 0, norm = 1, largest = 0;
  center(op_, side, block);
  for (std::int64_t done = 0; done < steps; done += stage) {
    const std::int64_t count = std::min(stage, steps - done);
    if constexpr (is_double<Real>) {
      norm = largest_norm(op_, side, block);
      largest = block.cwiseAbs().maxCoeff();
    }
    const double shrink = staged ? std::pow(1 - std::min(decay_, 1.0), count) : 1;
    // While staged, the error is relative to what is left, of which about `scale_` matters.
    const double allowed =
        tolerance * (staged ? 1e-3 : scale_) * root_min / (staged ? std::sqrt(op_.size()) : norm);
    const auto jump =
        may_jump ? plan_jump(op_, count, is_double<Real> ? allowed : std::max(allowed, 1e-7))
                 : std::nullopt;
    const double plain_error =
        static_cast<double>(count) * facts.step_error + facts.pi_error + 4096 * unit;
    if (jump) {
      apply_series(op_, side, jump->series, block, context_);
    } else {
      take_steps(op_, side, count, block, context_);
    }
    if (staged || side == Side::laws) center(op_, side, block);
    if (jump || (staged && facts.reversible && root_min > 0)) {
      norm_error = norm_error * shrink + 2 * (plain_error + (jump ? jump->error : 0)) * norm;
    } else {
      uniform_error += 2 * plain_error * largest;
    }
  }
  if (norm_error == 0) return Vector<double>::Constant(op_.size(), uniform_error);
  return norm_error / facts.pi.array().sqrt() + uniform_error;
}

void Sketch::grow() {
  context_.report("sketching the slow directions");
  const Index n = op_.size();
  const auto over_root = [&](Index x) { return 1 / root_weight_[x]; };
  Dense<float> samples(n, growth);
  for_random_rows(n, context_.seed, 1 + rank(), [&](Index x, Engine& engine) {
    for (Index j = 0; j < growth; ++j) {
      samples(x, j) = static_cast<float>((engine.random.unit() - 0.5) * root_weight_[x]);
    }
  });
  evolve(Side::laws, samples, t_, 1e-2);
  Dense<double> directions = scale_rows<double>(samples, over_root);
  for (int pass = 0; pass < (rank() > 0 ? 2 : 1); ++pass) {
    if (rank() > 0) add_product<double>(basis_, -inner_products(basis_, directions), directions);
    orthonormalise(directions);
  }
  samples = scale_rows<float>(directions, over_root);
  evolve(Side::functions, samples, t_, 1e-2);
  append_columns(basis_, std::move(directions));
  append_columns(coefficients_, scale_rows<double>(samples, [](Index) { return 1.0; }));
}

void Sketch::advance_to(std::int64_t t) {
  for (Index first = 0; first < rank() && t > t_; first += growth) {
    Dense<float> columns = coefficients_.middleCols(first, growth).cast<float>();
    evolve(Side::functions, columns, t - t_, 1e-2);
    coefficients_.middleCols(first, growth) = columns.cast<double>();
  }
  t_ = t;
}

void Sketch::draw_tests() {
  context_.report("testing the sketch");
  const Index n = op_.size();
  tests_.resize(n, test_count);
  for_random_rows(n, context_.seed, 0, [&](Index x, Engine& engine) {
    boost::random::normal_distribution<double> normal;
    for (Index j = 0; j < test_count; ++j) tests_(x, j) = normal(engine);
  });
  residuals_.resize(n, test_count);
  std::array<Vector<double>, test_count / 16> errors;
  const auto run = [&](std::int64_t i) {
    Dense<double> functions = scale_rows<double>(tests_.middleCols(16 * i, 16),
                                                 [&](Index x) { return 1 / root_weight_[x]; });
    errors[i] = evolve(Side::functions, functions, t_, 2e-3);
    residuals_.middleCols(16 * i, 16) = functions;
  };
  for_independent_blocks(op_, std::ssize(errors), run);
  residual_error_ = errors[0].cwiseMax(errors[1]);
}

Vector<double> Sketch::residual_bounds(double failure_probability) {
  if (tests_.size() == 0) draw_tests();
  const Index fresh = rank() - tested_;
  add_product<double>(coefficients_.rightCols(fresh),
                      -inner_products(basis_.rightCols(fresh), tests_), residuals_);
  tested_ = rank();
  // A row r of the residual has r · G ~ ‖r‖ × a standard Gaussian vector.
  const double root_quantile =
      std::sqrt(chi_squared_lower_quantile(test_count, failure_probability));
  const Vector<double> rounding = 1e-8 * coefficients_.rowwise().norm();
  return (residuals_.rowwise().norm() + std::sqrt(test_count) * residual_error_) / root_quantile +
         rounding;
}

}  // namespace tmix
