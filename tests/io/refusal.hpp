#pragma once

#include <doctest/doctest.h>

#include <string>

#include "tmix/base/error.hpp"

/// Checks that `read` throws an InputError whose message holds `expected`.
inline void check_refusal(const auto& read, const std::string& expected) {
  std::string message = "(accepted)";
  try {
    read();
  } catch (const tmix::InputError& error) {
    message = error.what();
  }
  CHECK_MESSAGE(message.find(expected) != std::string::npos, message, " lacks ", expected);
}
