// The equations of chemistry.hpp on a lattice. The linear terms form a constant matrix, and each
// cell adds a nonlinear term.
#pragma once

#include <vector>

#include "fronts/chemistry.hpp"
#include "support/memory_space.hpp"

namespace fronts {

enum class Scene {
  seeds,       // balls that grow and merge, between walls that absorb
  plane_front  // the known solution, which also gives the values on the walls
};

class Cube {
 public:
  Cube(sungpu::MemorySpace space, Scene scene, int extent, bool by_diagonals, SUNContext context);

  sungpu::MemorySpace space() const { return space_; }
  Lattice lattice() const { return lattice_; }
  SUNMatrix linear_terms() const { return linear_terms_.get(); }
  double end_time() const;

  std::vector<double> start() const;
  std::vector<double> plane_front(double time) const;

  void rates(double time, N_Vector y, N_Vector result) const;
  void jacobian(N_Vector y, SUNMatrix result) const;

 private:
  // Calls visit(diagonal, column, value) for each entry of a row of the linear terms.
  template <class Visit>
  void for_each_entry(int row, const Visit& visit) const;
  support::Matrix assemble_dia(SUNContext context) const;
  support::Matrix assemble_csr(SUNContext context) const;

  template <class Value>
  std::vector<double> for_both_species(const Value& value) const;
  template <class Job>
  void run(const Job& job) const;

  sungpu::MemorySpace space_;
  Scene scene_;
  Lattice lattice_;
  Chemistry chemistry_;
  bool by_diagonals_;
  support::Matrix linear_terms_;
};

}  // namespace fronts
