// The limits that bound the time and memory of reading a KPP mechanism. Each holds for all of the
// mechanism's files together, and docs/guide/kpp.md states it.
#pragma once

#include <cstddef>

#include "core/text/text.hpp"

namespace sungpu::kinetics::kpp {

inline constexpr std::size_t kMostBytes = 20 * kMebibyte;
inline constexpr std::size_t kMostIncludes = 1000;
inline constexpr std::size_t kMostIncludeDepth = 20;

inline constexpr std::size_t kMostSpeciesStatements = 100'000;
inline constexpr std::size_t kMostGenericNames = 100;  // Each one visits every species.
inline constexpr std::size_t kMostEquations = 100'000;
inline constexpr std::size_t kMostFamilies = 1000;

// A family counts as a term of every equation in which one of its members occurs, once per member.
inline constexpr std::size_t kMostTerms = 2'000'000;
inline constexpr int kMostReactants = 16;         // molecules, in one equation
inline constexpr double kMostCoefficient = 1e30;  // No sum of products of two can overflow.

}  // namespace sungpu::kinetics::kpp
