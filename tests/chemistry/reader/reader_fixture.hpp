// What the tests of the reader share: a small mechanism to alter, and a way to read it.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>
#include <string>

#include "chemistry/mechanism.hpp"
#include "common/data.hpp"
#include "common/refusal.hpp"

namespace tests {

using testing::HasSubstr;

// Its reactions start on line 11.
inline const std::string kPreamble = R"(phases:
- {name: gas, thermo: ideal-gas, kinetics: gas, species: [A, 'B,1']}
species:
- name: A
  composition: {H: 1}
  thermo: {model: NASA7, temperature-ranges: [200, 900], data: [[2.5, 0, 0, 0, 0, 0, 0]]}
- name: B,1
  composition: {H: 2}
  thermo: {model: NASA7, temperature-ranges: [200, 900], data: [[3.5, 0, 0, 0, 0, 0, 0]]}
reactions:
)";
inline const std::string kRate = "\n  rate-constant: {A: 1, b: 0, Ea: 0}";
inline const std::string kValid = kPreamble + "- equation: 2 A <=> B,1" + kRate;

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

inline std::string repeated(const std::string& text, int times) {
  std::string result;
  for (int k = 0; k < times; ++k) result += text;
  return result;
}

class Reader : public testing::Test {
 protected:
  kinetics::Mechanism read(const std::string& text, const std::string& phase = "") const {
    return kinetics::read_mechanism(scratch.write("m.yaml", text), phase);
  }

  std::string refusal(const std::string& text, const std::string& phase = "") const {
    return thrown_by([&] { read(text, phase); });
  }

  std::string reaction_refusal(const std::string& entry) const {
    return refusal(kPreamble + "- equation: " + entry);
  }

  Scratch scratch;
};

}  // namespace tests
