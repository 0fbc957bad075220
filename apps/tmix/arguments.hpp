#pragma once

#include <map>
#include <optional>

#include "tmix/base/error.hpp"
#include "values.hpp"

namespace tmix::cli {

struct Flag {
  /// Without its dashes.
  std::string name;
  /// What the help calls its value. A switch has none.
  std::string value;
  std::string help;
};

/// The flags that were typed. Every error about a value names its flag.
class Arguments {
 public:
  /// The values of each flag, one for each time it was given.
  using Given = std::map<std::string, std::vector<std::string>>;

  Arguments(std::string model, Given given) : model_(std::move(model)), given_(std::move(given)) {}

  const std::string& model() const { return model_; }
  const Given& given() const { return given_; }
  bool has(const std::string& flag) const { return given_.contains(flag); }

  // Those below throw InputError if the flag is absent and has no `fallback`.

  /// Of a flag that may be repeated.
  const std::vector<std::string>& all(const std::string& flag) const;
  /// Of a flag that may not.
  std::string text(const std::string& flag, const char* fallback = nullptr) const;
  /// The lists and ranges of a flag that may be repeated.
  std::vector<Rational> numbers(const std::string& flag, const char* fallback = nullptr) const;
  /// A single whole number, if the flag was given.
  std::optional<long> integer(const std::string& flag, long least,
                              long most = std::numeric_limits<int>::max()) const;

  /// The meaning of the flag's word. The first choice is the default.
  template <class T>
  T choice(const std::string& flag, const std::vector<std::pair<std::string, T>>& choices) const {
    const std::string given = text(flag, choices.front().first.c_str());
    std::vector<std::string> words;
    for (const auto& [word, meaning] : choices) {
      if (word == given) return meaning;
      words.push_back(word);
    }
    return about(flag, [&]() -> T { fail_choice(given, "known", words); });
  }

  /// Runs `work`, putting the flag's name before the message of any error.
  template <class Work>
  static auto about(const std::string& flag, const Work& work) -> decltype(work()) {
    try {
      return work();
    } catch (const InputError& error) {
      throw InputError("--" + flag + ": " + error.what());
    } catch (const LimitError& error) {
      throw LimitError("--" + flag + ": " + error.what());
    }
  }

 private:
  std::string model_;
  Given given_;
};

}  // namespace tmix::cli
