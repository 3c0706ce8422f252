// Square plates, -1 < x, y < 1, that cool by convection at their edges: u_t = u_xx + u_yy inside,
// and du/dn + Bi u = 0 on the boundary. Each plate has its own Biot number Bi.
//
// The unknowns are the temperatures of the finite volumes, followed by those of the boundary's
// faces. A face has no heat capacity, so its equation is algebraic: the flux from the adjacent
// volume equals the flux to the air. Every row is thus a sum of fluxes, so the DAE is M u' + K u =
// 0 with a symmetric K, and the Newton matrix K + cj M is positive definite. Rows that fixed the
// boundary's temperatures instead would make the matrix unsymmetric.
#pragma once

#include <cstddef>
#include <vector>

#include "support/ida.hpp"
#include "support/memory_space.hpp"

namespace heat {

class Plates final : public support::Dae {
 public:
  Plates(sungpu::MemorySpace space, int extent, std::vector<double> biot_numbers,
         SUNContext context);

  std::size_t unknowns() const { return std::size_t{1} * extent_ * (extent_ + 4); }
  SUNMatrix conduction() const { return conduction_.get(); }

  // Returns IDA's mask of differential unknowns: 1 for the volumes and 0 for the faces.
  std::vector<double> differential() const;

  // Returns the analytic solution at this time. It is each plate's slowest mode, cos(a x) cos(a y)
  // exp(-2 a^2 t), where a tan a = Bi. The values for the boundary's faces are left at 0.
  std::vector<double> exact(double time) const;

  void residual(N_Vector y, N_Vector slope, N_Vector result) override;
  void jacobian(double cj, N_Vector y, SUNMatrix result) override;

 private:
  // Returns a vector for the whole batch, which holds value(member, x, y) for each volume and 0 for
  // each face.
  template <class Value>
  std::vector<double> on_volumes(const Value& value) const;

  support::Matrix assemble_conduction(sungpu::MemorySpace space, SUNContext context) const;
  support::Matrix assemble_mass(sungpu::MemorySpace space, SUNContext context) const;

  int extent_;
  double width_;  // of a volume
  std::vector<double> biot_numbers_;
  support::Matrix conduction_, mass_;
  support::Vector stored_heat_;
};

}  // namespace heat
