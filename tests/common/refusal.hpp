// Turns the refusal of bad input into a text that a test can match.
#pragma once

#include <stdexcept>
#include <string>

namespace tests {

// Returns the message of the `Refusal` that `action` throws, or "accepted" if it throws nothing.
template <class Refusal = std::runtime_error, class Action>
std::string thrown_by(const Action& action) {
  try {
    action();
  } catch (const Refusal& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace tests
