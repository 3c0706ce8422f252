// The C interface of triangular solves.
#include <sunlinsol/sungpu_triangle.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "iterative/triangular/last_update.hpp"
#include "iterative/triangular/triangle.hpp"

using namespace sungpu;
using namespace sungpu::triangular;

struct SUNGpuTriangle_ {
  SUNGpuTriangle_(std::shared_ptr<Structure> of_matrix, Part which)
      : structure(std::move(of_matrix)),
        part(which),
        live(structure, {!part.upper, part.upper}),
        vectors(structure->executor(), structure->shape().length()),
        flaws(structure->executor()) {
    analyse({});
  }

  // Analyses the triangle with new rules. If the analysis throws, the old analysis and rules are
  // kept.
  void analyse(const BlockingRules& new_rules) {
    triangle = std::make_unique<Triangle>(structure, live.entries(), part, new_rules);
    rules = new_rules;
  }

  std::shared_ptr<Structure> structure;
  Part part;
  BlockingRules rules;
  LiveEntries live;
  std::unique_ptr<Triangle> triangle;
  VectorAccess vectors;
  FlawReport flaws;
  LastUpdate last_update;
};

namespace {

template <class Body>
int attempt(const char* function, SUNGpuTriangle T, const Body& body) noexcept {
  return guarded(function, kSolverCodes, [&] { body(*non_null(T, "the triangle")); });
}

Part part_from(int flags) {
  const int which = flags & ~(SUNGPUTRIANGLE_TRANSPOSE | SUNGPUTRIANGLE_UNIT_DIAGONAL);
  require(which == SUNGPUTRIANGLE_LOWER || which == SUNGPUTRIANGLE_UPPER, "the flags are ", flags,
          ", but must be one of SUNGPUTRIANGLE_LOWER and SUNGPUTRIANGLE_UPPER, with or without ",
          "SUNGPUTRIANGLE_TRANSPOSE and SUNGPUTRIANGLE_UNIT_DIAGONAL");
  return {which == SUNGPUTRIANGLE_UPPER, (flags & SUNGPUTRIANGLE_TRANSPOSE) != 0,
          (flags & SUNGPUTRIANGLE_UNIT_DIAGONAL) != 0};
}

std::string describe(Flaw flaw, const Structure& structure) {
  const std::string row = name_row_of(flaw, structure);
  if (!flaw.is_zero_pivot()) return row + " has a value that is not finite";
  const Pattern& pattern = structure.pattern();
  return pattern.host_view().stored(flaw.origin() % pattern.entries())
             ? "the diagonal entry of " + row + " is zero, or too small to divide by"
             : row + " has no diagonal entry";
}

}  // namespace

SUNGpuTriangle SUNGpuTriangle_Create(SUNMatrix A, int flags) {
  return guarded_value(__func__, SUNGpuTriangle{}, [&] {
    return new SUNGpuTriangle_(matrix_of(A).structure(), part_from(flags));
  });
}

int SUNGpuTriangle_Update(SUNGpuTriangle T, SUNMatrix A) {
  return attempt(__func__, T, [&](SUNGpuTriangle_& t) {
    t.last_update.run([&] {
      const MatrixView a = view_of_clone(matrix_of(A), *t.structure);
      t.live.follow(a, [&] { t.analyse(t.rules); });
      t.triangle->load({a}, t.flaws.cleared());
      if (const Flaw flaw = t.flaws.await(); flaw.found()) return describe(flaw, *t.structure);
      t.triangle->refresh();
      return std::string();
    });
  });
}

int SUNGpuTriangle_Solve(SUNGpuTriangle T, N_Vector x, N_Vector b) {
  return attempt(__func__, T, [&](SUNGpuTriangle_& t) {
    t.last_update.require_sound("SUNGpuTriangle_Update");
    const VectorData input = t.vectors.locate(b, "b");
    t.vectors.apply(input, t.vectors.locate(x, "x"),
                    [&](const double* from, double* to) { t.triangle->solve(from, to); });
  });
}

void SUNGpuTriangle_Destroy(SUNGpuTriangle T) { delete T; }

int SUNGpuTriangle_SetMethod(SUNGpuTriangle T, SUNGpuTriangleMethod method,
                             sunindextype max_leaf_rows) {
  return attempt(__func__, T, [&](SUNGpuTriangle_& t) {
    const int value = unchecked_value(method);
    require(value >= SUNGPUTRIANGLE_AUTO && value <= SUNGPUTRIANGLE_SEQUENTIAL, value,
            " is not a SUNGpuTriangleMethod");
    require(max_leaf_rows >= 0, "max_leaf_rows is ", max_leaf_rows, ", which is negative");
    BlockingRules rules{method};
    if (max_leaf_rows > 0) {
      rules.most_nodes = static_cast<int>(std::min<sunindextype>(max_leaf_rows, rules.most_nodes));
    }
    t.analyse(rules);
    t.last_update = {};
  });
}

int SUNGpuTriangle_GetNumLeaves(SUNGpuTriangle T, sunindextype* count) {
  return attempt(__func__, T, [&](const SUNGpuTriangle_& t) {
    *non_null(count, "count") = static_cast<sunindextype>(t.triangle->leaves().size());
  });
}

int SUNGpuTriangle_GetLeaf(SUNGpuTriangle T, sunindextype index, SUNGpuTriangleLeaf* leaf) {
  return attempt(__func__, T, [&](const SUNGpuTriangle_& t) {
    const std::vector<Leaf>& leaves = t.triangle->leaves();
    require(index >= 0 && static_cast<std::size_t>(index) < leaves.size(), "there is no leaf ",
            index, " among ", leaves.size(), "; they count from 0");
    const auto [first, end, method] = leaves[index];
    const std::vector<Level>& levels = t.triangle->schedule().levels;
    *non_null(leaf, "leaf") = {method, end - first,
                               levels[end].first_node - levels[first].first_node};
  });
}

int SUNGpuTriangle_GetMemoryBytes(SUNGpuTriangle T, size_t* bytes) {
  return attempt(__func__, T, [&](const SUNGpuTriangle_& t) {
    *non_null(bytes, "bytes") =
        t.triangle->bytes() + t.live.bytes() + t.vectors.bytes() + t.flaws.bytes();
  });
}
