#pragma once

#include <array>
#include <type_traits>
#include <utility>

#include "tmix/chain/model.hpp"

namespace tmix {

// A configuration is the state that a dynamics reads and changes:
//   model(), sites(), values(), word(), x[site]
//   set(site, value)
//   ratio(site, value)   π after the change over π now, for Chance::accept()
//   conditional(site)    weights of the site's values given the rest, for Chance::heat_bath()
// The model must outlive it.

/// Gives ratios as exact Weights, from the model's definition alone.
template <Model M>
class ExactConfiguration {
 public:
  using ModelType = M;
  using Ratio = Weight;

  explicit ExactConfiguration(const M& model) : model_(&model) {}

  const M& model() const { return *model_; }
  int sites() const { return model_->sites(); }
  int values() const { return model_->values(); }
  const Word& word() const { return word_; }
  int operator[](int site) const { return word_[site]; }

  void load(const Word& word) { word_ = word; }
  void set(int site, int value) { word_[site] = value; }

  Weight ratio(int site, int value) {
    if (value == word_[site]) return {};
    if (weighed_ != word_) weight_ = model_->weight(weighed_ = word_);
    const int current = std::exchange(word_[site], value);
    bool admitted = true;
    if constexpr (Constrained<M>) admitted = model_->admits(word_, site);
    Weight result = admitted ? model_->weight(word_) / weight_ : Weight{.factor = 0};
    word_[site] = current;
    return result;
  }

  std::span<const Weight> conditional(int site) {
    weights_.resize(values());
    for (int value = 0; value < values(); ++value) weights_[value] = ratio(site, value);
    return weights_;
  }

 private:
  const M* model_;
  Word word_;
  Word weighed_;
  Weight weight_;
  std::vector<Weight> weights_;
};

/// Gives ratios as doubles, from the model's local formulas where it has them.
template <Model M>
class Configuration {
 public:
  using ModelType = M;
  using Ratio = double;

  explicit Configuration(const M& model) : model_(&model) {}

  const M& model() const { return *model_; }
  int sites() const { return model_->sites(); }
  int values() const { return model_->values(); }
  int operator[](int site) const { return word()[site]; }

  const Word& word() const {
    if constexpr (HasWorkingState<M>) {
      return state_.word;
    } else {
      return state_;
    }
  }

  void load(const Word& word) {
    if constexpr (HasWorkingState<M>) {
      state_ = model_->load(word);
    } else {
      state_ = word;
    }
  }

  void set(int site, int value) {
    if constexpr (HasWorkingState<M>) {
      model_->assign(state_, site, value);
    } else {
      state_[site] = value;
    }
  }

  auto ratio(int site, int value) {
    if constexpr (HasLocalRatio<M>) {
      if constexpr (std::is_same_v<decltype(model_->ratio(state_, site, value)), bool>) {
        return model_->ratio(state_, site, value);
      } else {
        return value == word()[site] ? 1.0 : model_->ratio(state_, site, value);
      }
    } else {
      definition_.load(word());
      return definition_.ratio(site, value).template to<double>();
    }
  }

  std::span<const double> conditional(int site) {
    if constexpr (!two_valued) weights_.resize(values());
    if constexpr (HasConditional<M>) {
      model_->conditional(state_, site, weights_);
    } else {
      for (int value = 0; value < values(); ++value) weights_[value] = ratio(site, value);
    }
    return weights_;
  }

  auto free_values(int site) const requires HasFreeValues<M> {
    return model_->free_values(word(), site);
  }

 private:
  static constexpr bool two_valued = requires {
    requires M::values()
    == 2;
  };

  const M* model_;
  WorkingState<M> state_;
  std::conditional_t<two_valued, std::array<double, 2>, std::vector<double>> weights_{};
  ExactConfiguration<M> definition_{*model_};
};

}  // namespace tmix
