// If the time reversal of a chain lumps onto classes, a law that is in proportion to π within each
// class stays so, and its distance from π is that of the class totals. For a walk on a group, the
// law from one start determines all of Pᵗ, so no eigenvalue is lost either.

#include <fmt/core.h>

#include <map>

#include "analysis/scalar.hpp"
#include "tmix/analysis/matrix_source.hpp"
#include "tmix/analysis/stationary.hpp"
#include "tmix/base/error.hpp"
#include "tmix/exact/group_walk.hpp"

namespace tmix {
namespace {

class LumpedWalk final : public Source, public Target {
 public:
  LumpedWalk(const Sparse<Rational>& matrix, std::vector<std::string> names,
             std::vector<Rational> sizes, Integer orders)
      : matrix_(matrix),
        names_(std::move(names)),
        sizes_(std::move(sizes)),
        orders_(std::move(orders)) {}

  Index size() const override { return static_cast<Index>(names_.size()); }
  Integer state_count() const override { return orders_; }
  std::string name(Index state) const override { return names_[state]; }
  Index find(std::string_view name) const override {
    const auto cards = static_cast<int>(std::ranges::count(names_[0], ',')) + 1;
    if (word_name(parse_word(name, cards, cards)) == names_[0]) return 0;
    throw InputError("this lumped walk can start only from " + names_[0]);
  }

  Sparse<double> rounded(const Context& /*context*/) const override {
    return round_entries(matrix_);
  }
  Sparse<Wide> wide(const Context& /*context*/) const override {
    return map_entries<Wide>(matrix_, [](const Rational& entry) { return Wide(entry); });
  }
  Sparse<Rational> exact(const Context& /*context*/) const override { return matrix_; }

  const Target* target() const override { return this; }
  std::optional<Index> representative_start() const override { return 0; }

  Weight weight(Index state) const override { return {.factor = sizes_[state]}; }
  Vector<double> log_weights() const override {
    return Vector<double>::NullaryExpr(
        size(), [this](Eigen::Index state) { return to_double(weight(state).log()); });
  }
  std::optional<Vector<double>> costs() const override { return std::nullopt; }
  Rational cost(Index /*state*/) const override { return 0; }

 private:
  Sparse<Rational> matrix_;
  std::vector<std::string> names_;
  std::vector<Rational> sizes_;
  Integer orders_;
};

/// The time reversal on the classes. `members` gets one order from each, the ordered deck first.
Sparse<Rational> lump_reversal(const StepLaw& law,
                               const std::function<Word(const Word&)>& statistic,
                               std::vector<Word>& members, const Context& context) {
  constexpr std::size_t max_classes = 2500;
  const auto cards = static_cast<int>(law.front().order.size());
  members = {ordered_deck(cards)};
  std::map<Word, Index> class_of = {{statistic(members[0]), 0}};
  std::vector<Eigen::Triplet<Rational, Index>> entries;
  Word before(cards);
  for (Index from = 0; from < std::ssize(members); ++from) {
    context.report("lumping the walk");
    std::map<Index, Rational> row;
    for (const auto& [order, chance] : law) {
      for (int i = 0; i < cards; ++i) before[order[i]] = members[from][i];
      const auto [found, is_new] = class_of.try_emplace(statistic(before), std::ssize(members));
      if (is_new) members.push_back(before);
      row[found->second] += chance;
    }
    if (members.size() > max_classes) {
      throw LimitError(
          fmt::format("the {0}! orders of {0} cards fall into more than {1} classes, "
                      "which is the limit",
                      cards, max_classes));
    }
    for (const auto& [to, chance] : row) entries.emplace_back(from, to, chance);
  }
  Sparse<Rational> reversal(std::ssize(members), std::ssize(members));
  reversal.setFromTriplets(entries.begin(), entries.end());
  return reversal;
}

}  // namespace

std::shared_ptr<const Source> lump_group_walk(const StepLaw& law,
                                              const std::function<Word(const Word&)>& statistic,
                                              const Word& start, const Context& context) {
  const auto cards = static_cast<int>(law.front().order.size());
  if (!start.empty() && !std::ranges::is_permutation(start, ordered_deck(cards))) {
    throw InputError(
        fmt::format("'{}' is not a state: each card must appear once", word_name(start)));
  }
  std::vector<Word> members;
  const Sparse<Rational> reversal = lump_reversal(law, statistic, members, context);

  // The uniform law is stationary, so the classes need not be counted.
  const Integer orders = Integer::factorial(cards);
  const Analysis backwards(std::make_shared<MatrixSource>(reversal), context);
  std::vector<Rational> sizes;
  for (const Estimate& share : stationary(backwards, {.exact = true}).pi) {
    sizes.emplace_back(share.exact.value_or(0) * orders);
  }
  if (sizes[0] != 1 || std::ranges::any_of(sizes, [](auto& size) { return size.get_den() != 1; })) {
    throw InputError("the shuffle does not reach every order, or does not lump by its statistic");
  }

  Sparse<Rational> forwards = reversal.transpose();
  std::vector<std::string> names;
  for (Index from = 0; from < forwards.rows(); ++from) {
    for (Sparse<Rational>::InnerIterator entry(forwards, from); entry; ++entry) {
      entry.valueRef() *= sizes[entry.index()] / sizes[from];
    }
    for (int& card : members[from]) card = start.empty() ? card : start[card];
    names.push_back(word_name(members[from]));
  }
  return std::make_shared<LumpedWalk>(forwards, std::move(names), std::move(sizes), orders);
}

}  // namespace tmix
