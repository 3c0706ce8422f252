#include "iterative/triangular/live_entries.hpp"

#include <utility>

#include "iterative/triangular/triangle.hpp"

namespace sungpu::triangular {

LiveEntries::LiveEntries(std::shared_ptr<Structure> structure, Sides sides)
    : structure_(std::move(structure)), sides_(sides) {
  require_suitable(*structure_);
  const Pattern& pattern = structure_->pattern();
  if (pattern.format != Format::dia) return;
  live_ = Buffer<bool>(structure_->executor(), structure_->shape().blocks, pattern.entries());
  news_ = Buffer<int>(structure_->executor(), 1);
  live_.zero();
  news_.zero();
}

bool LiveEntries::has_news(const MatrixView& a) {
  backend_for(*structure_->executor())
      .mark_nonzeros(structure_->executor(), {a}, static_cast<int>(structure_->shape().length()),
                     sides_, live_.data(), news_.data());
  int news = 0;
  news_.download(&news);
  return news != 0;
}

}  // namespace sungpu::triangular
