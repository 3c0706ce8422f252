// The matrix behind SUNMatrix_MagmaDense: column-major blocks in memory from the user's helper.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>

#include "compat/legacy_matrix.hpp"

namespace sungpu::compat {

Shape dense_shape(std::int64_t blocks, std::int64_t rows, std::int64_t columns);

class MagmaMatrix final : public LegacyMatrix {
 public:
  static constexpr SUNMatrix_ID kId = SUNMATRIX_MAGMADENSE;
  static constexpr const char* kName = "MagmaDense";

  // The first fields of the content of SUNDIALS' own MAGMA matrix. Inline functions in SUNDIALS'
  // header for that matrix read these fields to find blocks and columns.
  struct Exposed {
    int last_flag, device;
    sunindextype rows, columns, blocks, all_slots;
    SUNMemory values;
  };

  // Allocates the values and zeroes them.
  MagmaMatrix(const Shape& shape, SUNMemoryType memory, SUNMemoryHelper helper,
              std::shared_ptr<Executor> executor);

  double* values() const override { return static_cast<double*>(values_->ptr); }
  double* column(std::int64_t k, std::int64_t j) const;
  double** block_addresses();
  static long stored_indices() { return 0; }
  Exposed exposed() const;

  std::shared_ptr<const Pattern> pattern() override;

  std::shared_ptr<MagmaMatrix> clone() const;
  void zero() { zero_values(); }
  void assign(const MagmaMatrix& source) { copy_values(source); }

 private:
  struct GiveBack {
    void operator()(SUNMemory memory) const noexcept;

    SUNMemoryHelper helper;
    Executor* executor;
  };
  using Memory = std::unique_ptr<std::remove_pointer_t<SUNMemory>, GiveBack>;

  Memory allocate(std::size_t bytes) const;

  SUNMemoryType memory_;
  SUNMemoryHelper helper_;
  Memory values_;
  Memory block_addresses_{nullptr, GiveBack{}};
  std::shared_ptr<const Pattern> pattern_;
};

}  // namespace sungpu::compat
