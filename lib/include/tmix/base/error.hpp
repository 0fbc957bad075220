#pragma once

#include <stdexcept>

namespace tmix {

/// The base of everything the library throws. The message names the cause.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A parameter, file or state that makes no sense.
struct InputError : Error {
  using Error::Error;
};

/// An exact result was asked of a chain whose probabilities are not fractions.
struct IrrationalError : InputError {
  using InputError::InputError;
};

/// The job is too large. The message gives its size, or a lower bound, and the limit.
struct LimitError : Error {
  using Error::Error;
};

/// An iterative method did not reach an answer that passes its check.
struct ConvergenceError : LimitError {
  using LimitError::LimitError;
};

/// The deadline of the Context passed, or its stop flag was set.
struct Interrupted : Error {
  using Error::Error;
};

}  // namespace tmix
