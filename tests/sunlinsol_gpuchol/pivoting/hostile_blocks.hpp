// Families of blocks that are made to defeat a factorisation without exchanges, or its check.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace tests::hostile {

using Random = std::mt19937_64;

struct Square {
  explicit Square(int size) : n(size), values(std::size_t{1} * size * size, 0.0) {}

  double& operator()(int i, int j) { return values[std::size_t{1} * i * n + j]; }
  double operator()(int i, int j) const { return values[std::size_t{1} * i * n + j]; }

  int n;
  std::vector<double> values;
};

// The most demanding method that takes a family.
enum class Kind { general, symmetric, semidefinite };

struct Family {
  const char* name;
  Kind kind;
  bool must_fail;  // it is singular, exactly or but for rounding, or not finite

  // Fills a square of zeros, of 2 or more rows. `shape` draws what decides the pattern, and starts
  // alike for all blocks of a batch.
  void (*fill)(Square& a, Random& shape, Random& random);
};

const std::vector<Family>& families();

double uniform(Random& random, double low, double high);
int below(Random& random, int end);

}  // namespace tests::hostile
