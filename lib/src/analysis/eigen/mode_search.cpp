#include "analysis/eigen/mode_search.hpp"

#include "analysis/cache.hpp"
#include "analysis/eigen/krylov.hpp"
#include "tmix/base/error.hpp"

namespace tmix {

ModeSearch::ModeSearch(const Analysis& analysis, int sign)
    : op_(chain_operator(analysis)),
      classes_(analysis.classes()),
      context_(analysis.context()),
      sign_(sign),
      root_pi_(op_.facts().pi.cwiseSqrt()) {}

void ModeSearch::deflate(Vector<double>& v) const {
  if (classes_.irreducible()) {
    v -= root_pi_.dot(v) * root_pi_;
  } else {
    std::vector<double> overlap(classes_.count);
    for (Index x = 0; x < v.size(); ++x) overlap[classes_.class_of[x]] += root_pi_[x] * v[x];
    for (Index x = 0; x < v.size(); ++x) v[x] -= overlap[classes_.class_of[x]] * root_pi_[x];
  }
  for (const Mode& mode : modes_) v -= mode.vector.dot(v) * mode.vector;
}

bool ModeSearch::exhausted() const { return std::ssize(modes_) + classes_.count >= op_.size(); }

Vector<double> ModeSearch::fresh_start() const { return random_vector(op_.size(), modes_.size()); }

bool ModeSearch::add_next(Vector<double> start) {
  context_.report("finding slow modes");
  context_.require_memory(8.0 * op_.size() * static_cast<double>(4 * modes_.size() + 18),
                          "the slow modes");
  std::optional<Mode> mode = failed_ ? std::nullopt : next(std::move(start), ten_digits / 2);
  failed_ = !mode;

  if (failed_) return false;
  horizon_ = std::max(0.0, mode->rate - mode->error);
  modes_.push_back(*std::move(mode));
  if (exhausted()) horizon_ = 2;
  return true;
}

bool ModeSearch::find_first(std::size_t count) {
  while (modes_.size() < count) {
    if (exhausted() || !add_next(fresh_start())) return false;
  }
  return true;
}

bool ModeSearch::find_below(double rate, std::size_t most) {
  while (horizon_ < rate && !exhausted()) {
    // A rough look is enough to see that the next mode is not wanted.
    std::optional<Mode> glimpse = failed_ ? std::nullopt : next(fresh_start(), 0.02);
    if (!glimpse) return false;
    horizon_ = std::max(horizon_, glimpse->rate - glimpse->error);
    if (horizon_ >= rate) break;
    if (modes_.size() >= most || !add_next(std::move(glimpse->vector))) return false;
  }
  sharpen();
  return true;
}

ModeSearch* best_search(const Analysis& analysis, int sign, double ceiling) {
  ModeSearch* best = nullptr;
  const auto suffices = [&](ModeSearch* search) {
    if (search == nullptr) return false;
    if (search->modes().empty() &&
        !(isfinite(ceiling) ? search->find_below(ceiling, 1) : search->find_first(1)) &&
        search->modes().empty()) {
      return false;
    }
    if (search->modes().empty()) {
      best = search;
      return true;
    }
    const auto known = [&] {
      return search->modes()[0].error <= ten_digits * search->modes()[0].rate;
    };
    // Once the next mode is known to be far off, the error is of second order.
    if (const double rate = search->modes()[0].rate; !known() && rate > 1e-9)
      search->find_below(2 * rate + 1e-5, 12);
    if (best == nullptr || search->modes()[0].error < best->modes()[0].error) best = search;
    return known();
  };
  const auto by_inverse = [&] {
    try {
      return suffices(inverse_search(analysis, sign));
    } catch (const LimitError&) {
      return false;
    }
  };
  const Operator::Facts& facts = chain_operator(analysis).facts();
  // Paths, cycles and trees are slow to diffuse along, and quick to eliminate.
  const bool thin = analysis.size() > 1000 && facts.work <= 3.0 * analysis.size();
  const bool inverse_first =
      (sign > 0 && facts.least_escape < 1e-6) || (thin && (sign > 0 || ceiling < 1e-3));
  if (inverse_first && by_inverse()) return best;
  if (suffices(&lanczos_search(analysis, sign))) return best;
  if (!inverse_first) by_inverse();
  return best;
}

}  // namespace tmix
