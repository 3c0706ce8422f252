#include "iterative/triangular/live_entries.hpp"

#include <utility>

#include "iterative/triangular/triangle.hpp"

namespace sungpu::triangular {

LiveEntries::LiveEntries(std::shared_ptr<Structure> structure, WhichTriangles triangles)
    : structure_(std::move(structure)), triangles_(triangles) {
  require_suitable(*structure_);
  const Pattern& pattern = structure_->pattern();
  if (pattern.format != Format::dia) return;
  live_ = Buffer<bool>(structure_->executor(), structure_->shape().blocks, pattern.entries());
  found_new_ = Buffer<int>(structure_->executor(), 1);
  live_.zero();
  found_new_.zero();
}

bool LiveEntries::mark_new_entries(const MatrixView& a) {
  backend_for(*structure_->executor())
      .mark_nonzeros(structure_->executor(), {a}, static_cast<int>(structure_->shape().length()),
                     triangles_, live_.data(), found_new_.data());
  return structure_->executor()->download_one(found_new_.data()) != 0;
}

}  // namespace sungpu::triangular
