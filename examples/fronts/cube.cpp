#include "fronts/cube.hpp"

#include <array>

namespace fronts {
namespace {

using support::check;
using support::own;

constexpr Chemistry kSharp{0.03, 1e3};

// The parameters of the convergence test: a front of width 0.12, and an isomerisation rate k of at
// least 1e6. The known plane front is a solution only in the limit of large k, and it is made wide
// so that coarse lattices resolve it.
constexpr Chemistry kNearLimit{0.12, 1e6};

struct Seed {
  Point centre;
  double radius;
};
constexpr std::array<Seed, 4> kSeeds{{{{0.30, 0.30, 0.50}, 0.16},
                                      {{0.72, 0.42, 0.46}, 0.14},
                                      {{0.42, 0.74, 0.55}, 0.13},
                                      {{0.75, 0.78, 0.28}, 0.15}}};

// The indices of the matrix's diagonals. The main diagonal comes first, and then one for each of
// the six neighbours. kIsomerOfU couples u to v in the same cell, and kIsomerOfV couples v to u.
constexpr int kMain = 0, kFirstNeighbour = 1, kIsomerOfU = 7, kIsomerOfV = 8, kDiagonals = 9;

}  // namespace

Cube::Cube(sungpu::MemorySpace space, Scene scene, int extent, bool by_diagonals,
           SUNContext context)
    : space_(space),
      scene_(scene),
      lattice_{extent},
      chemistry_(scene == Scene::seeds ? kSharp : kNearLimit),
      by_diagonals_(by_diagonals),
      linear_terms_(by_diagonals ? assemble_dia(context) : assemble_csr(context)) {}

double Cube::end_time() const { return (scene_ == Scene::seeds ? 0.15 : 0.3) / chemistry_.speed(); }

template <class Visit>
void Cube::for_each_entry(int row, const Visit& visit) const {
  const int cells = lattice_.cells();
  const int cell = row % cells;
  const double conductance = chemistry_.diffusivity() / (lattice_.spacing() * lattice_.spacing());
  const double exchange = chemistry_.isomerisation(lattice_.point(cell));
  visit(kMain, row, -6 * conductance - exchange);
  lattice_.for_each_neighbour(cell, [&](int direction, int neighbour, Point /*where*/) {
    if (neighbour >= 0) visit(kFirstNeighbour + direction, row - cell + neighbour, conductance);
  });
  visit(row < cells ? kIsomerOfU : kIsomerOfV, (row + cells) % (2 * cells), exchange);
}

support::Matrix Cube::assemble_dia(SUNContext context) const {
  const int extent = lattice_.extent;
  const int plane = extent * extent;
  const int cells = lattice_.cells();
  const int rows = 2 * cells;
  const std::array<sunindextype, kDiagonals> offsets{0,      -1,    1,     -extent, extent,
                                                     -plane, plane, cells, -cells};
  support::Matrix matrix = own(SUNMatrix_GpuSparseDIA(
      1, rows, kDiagonals, offsets.data(), sungpu::memory_type(space_), nullptr, nullptr, context));
  const std::size_t pitch = SUNMatrix_GpuSparse_DiagonalPitch(matrix.get());
  std::vector<double> values(kDiagonals * pitch);
  for (int row = 0; row < rows; ++row) {
    for_each_entry(row, [&](int diagonal, int /*column*/, double value) {
      values[diagonal * pitch + row] = value;
    });
  }
  check(SUNMatrix_GpuSparse_SetValues(matrix.get(), values.data()));
  return matrix;
}

support::Matrix Cube::assemble_csr(SUNContext context) const {
  const int rows = 2 * lattice_.cells();
  std::vector<sunindextype> rowptr{0};
  std::vector<sunindextype> colind;
  std::vector<double> values;
  for (int row = 0; row < rows; ++row) {
    for_each_entry(row, [&](int /*diagonal*/, int column, double value) {
      colind.push_back(column);
      values.push_back(value);
    });
    rowptr.push_back(static_cast<sunindextype>(colind.size()));
  }
  support::Matrix matrix = own(SUNMatrix_GpuSparse(1, rows, rowptr.data(), colind.data(),
                                                   sungpu::memory_type(space_), context));
  check(SUNMatrix_GpuSparse_SetValues(matrix.get(), values.data()));
  return matrix;
}

template <class Value>
std::vector<double> Cube::for_both_species(const Value& value) const {
  const std::size_t cells = lattice_.cells();
  std::vector<double> y(2 * cells);
  for (int cell = 0; cell < lattice_.cells(); ++cell) {
    y[cell] = y[cells + cell] = value(lattice_.point(cell));
  }
  return y;
}

std::vector<double> Cube::start() const {
  if (scene_ == Scene::plane_front) return plane_front(0);
  return for_both_species([&](Point p) {
    double left = 1;
    for (const auto& [centre, radius] : kSeeds) {
      left *= 1 - chemistry_.profile(std::hypot(p.x - centre.x, p.y - centre.y, p.z - centre.z) -
                                     radius);
    }
    return 1 - left;
  });
}

std::vector<double> Cube::plane_front(double time) const {
  return for_both_species([&](Point p) { return chemistry_.plane_front(p, time); });
}

template <class Job>
void Cube::run(const Job& job) const {
  if constexpr (SUPPORT_HAVE_DEVICE) {
    if (space_ == sungpu::MemorySpace::device) return run_on_device(lattice_.cells(), job);
  }
  for (int cell = 0; cell < lattice_.cells(); ++cell) job(cell);
}

void Cube::rates(double time, N_Vector y, N_Vector result) const {
  check(SUNMatMatvec(linear_terms_.get(), y, result));
  run(AddSources{lattice_, chemistry_, scene_ == Scene::plane_front, time, support::data_of(y),
                 support::data_of(result)});
}

void Cube::jacobian(N_Vector y, SUNMatrix result) const {
  check(SUNMatCopy(linear_terms_.get(), result));
  run(AddSlopes{support::data_of(y),
                by_diagonals_ ? nullptr : SUNMatrix_GpuSparse_IndexPointers(result),
                SUNMatrix_GpuSparse_Data(result)});
}

}  // namespace fronts
