// Formulas that know their own derivatives. They let a test state its model in a line of C++, and
// run it on either back end with the exact Jacobian.
#pragma once

#include <map>
#include <vector>

#include "integrator/harness/program.hpp"

namespace tests {

using Code = std::vector<Instruction>;

class Formula {
 public:
  Formula(double constant);
  explicit Formula(Instruction leaf);

  const Code& code() const { return code_; }

  // The derivative by each unknown that occurs in the formula.
  const std::map<int, Code>& derivatives() const { return derivatives_; }

  Formula& operator+=(const Formula& other);
  Formula& operator-=(const Formula& other);
  Formula& operator*=(const Formula& other);
  Formula& operator/=(const Formula& other);

  friend Formula operator+(Formula a, const Formula& b) { return std::move(a += b); }
  friend Formula operator-(Formula a, const Formula& b) { return std::move(a -= b); }
  friend Formula operator*(Formula a, const Formula& b) { return std::move(a *= b); }
  friend Formula operator/(Formula a, const Formula& b) { return std::move(a /= b); }
  friend Formula operator-(const Formula& a) { return -1 * a; }

  friend Formula exp(const Formula& x) { return x.inside(Operation::exp); }
  friend Formula log(const Formula& x) { return x.inside(Operation::log); }
  friend Formula sin(const Formula& x) { return x.inside(Operation::sin); }
  friend Formula cos(const Formula& x) { return x.inside(Operation::cos); }
  friend Formula sqrt(const Formula& x) { return x.inside(Operation::sqrt); }

  // Is 1 where x >= 0, and 0 elsewhere.
  friend Formula heaviside(const Formula& x) { return x.inside(Operation::heaviside); }

  // Is 0, and marks the cell if it is ever evaluated where x is not 0.
  friend Formula forbid(const Formula& x) { return x.inside(Operation::forbid); }

 private:
  Formula inside(Operation function) const;
  void add_to_derivative(int unknown, Operation sign, const Code& term);

  Code code_;
  std::map<int, Code> derivatives_;
};

// Unknown i, the time, and the parameter that each cell has of its own.
Formula y(int i);
Formula t();
Formula p();

// Several formulas' code, one after another, as a Program needs it.
struct Listing {
  Listing() = default;
  explicit Listing(const std::vector<Formula>& formulas);

  void append(const Code& formula);
  Program program() const {
    return {static_cast<int>(starts.size()) - 1, starts.data(), code.data()};
  }

  std::vector<int> starts{0};
  Code code;
};

}  // namespace tests
