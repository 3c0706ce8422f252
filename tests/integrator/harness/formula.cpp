#include "integrator/harness/formula.hpp"

#include <stdexcept>
#include <utility>

namespace tests {
namespace {

Code number(double value) { return {{Operation::constant, 0, value}}; }

Code unary(Operation function, Code x) {
  x.push_back({function, 0, 0});
  return x;
}

Code binary(Code a, Operation operation, const Code& b) {
  a.insert(a.end(), b.begin(), b.end());
  return unary(operation, std::move(a));
}

// Returns the derivative of function(x) by x, or nothing for a function that is piecewise constant.
Code outer_derivative(Operation function, const Code& x) {
  switch (function) {
    case Operation::exp: return unary(Operation::exp, x);
    case Operation::log: return binary(number(1), Operation::divide, x);
    case Operation::sin: return unary(Operation::cos, x);
    case Operation::cos: return binary(unary(Operation::sin, x), Operation::multiply, number(-1));
    case Operation::sqrt: return binary(number(0.5), Operation::divide, unary(Operation::sqrt, x));
    default: return {};
  }
}

}  // namespace

Formula::Formula(double constant) : code_(number(constant)) {}

Formula::Formula(Instruction leaf) : code_{leaf} {
  if (leaf.operation == Operation::unknown) derivatives_[leaf.unknown] = number(1);
}

void Formula::add_to_derivative(int unknown, Operation sign, const Code& term) {
  Code& sum = derivatives_[unknown];
  if (sum.empty() && sign == Operation::add) {
    sum = term;
  } else {
    sum = binary(sum.empty() ? number(0) : std::move(sum), sign, term);
  }
}

Formula& Formula::operator+=(const Formula& other) {
  for (const auto& [i, slope] : other.derivatives_) add_to_derivative(i, Operation::add, slope);
  code_ = binary(std::move(code_), Operation::add, other.code_);
  return *this;
}

Formula& Formula::operator-=(const Formula& other) {
  for (const auto& [i, slope] : other.derivatives_) {
    add_to_derivative(i, Operation::subtract, slope);
  }
  code_ = binary(std::move(code_), Operation::subtract, other.code_);
  return *this;
}

// (a b)' = a' b + b' a
Formula& Formula::operator*=(const Formula& other) {
  for (auto& [i, slope] : derivatives_) slope = binary(slope, Operation::multiply, other.code_);
  for (const auto& [i, slope] : other.derivatives_) {
    add_to_derivative(i, Operation::add, binary(slope, Operation::multiply, code_));
  }
  code_ = binary(std::move(code_), Operation::multiply, other.code_);
  return *this;
}

// (a / b)' = (a' - b' (a / b)) / b
Formula& Formula::operator/=(const Formula& other) {
  code_ = binary(std::move(code_), Operation::divide, other.code_);
  for (const auto& [i, slope] : other.derivatives_) {
    add_to_derivative(i, Operation::subtract, binary(slope, Operation::multiply, code_));
  }
  for (auto& [i, slope] : derivatives_) slope = binary(slope, Operation::divide, other.code_);
  return *this;
}

Formula Formula::inside(Operation function) const {
  Formula result = 0;
  result.code_ = unary(function, code_);
  const Code outer = outer_derivative(function, code_);
  if (outer.empty()) return result;
  for (const auto& [i, slope] : derivatives_) {
    result.derivatives_[i] = binary(outer, Operation::multiply, slope);
  }
  return result;
}

Formula y(int i) { return Formula({Operation::unknown, i, 0}); }
Formula t() { return Formula({Operation::time, 0, 0}); }
Formula p() { return Formula({Operation::parameter, 0, 0}); }

Listing::Listing(const std::vector<Formula>& formulas) {
  for (const Formula& formula : formulas) append(formula.code());
}

void Listing::append(const Code& formula) {
  int depth = 0;
  for (const Instruction& next : formula) {
    if (next.operation <= Operation::parameter) ++depth;
    if (next.operation >= Operation::add) --depth;
    if (depth > Program::kStackDepth) throw std::length_error("a formula is nested too deeply");
  }
  code.insert(code.end(), formula.begin(), formula.end());
  starts.push_back(static_cast<int>(code.size()));
}

}  // namespace tests
