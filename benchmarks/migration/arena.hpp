// A pool of memory for the vectors of one CUDA stream. As in a CFD code, the memory is reused from
// one box (a subdomain's cells) to the next. Without the pool, freeing each of CVODE's vectors
// would stall the whole device.
#pragma once

#include <sundials/sundials_memory.h>

#include <cstddef>
#include <vector>

namespace migration {

class Arena {
 public:
  explicit Arena(SUNContext context);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  SUNMemoryHelper helper() const { return helper_; }

 private:
  struct Piece {
    SUNMemory memory;
    std::size_t bytes;
    bool in_use;
  };

  static int take(SUNMemoryHelper helper, SUNMemory* memory, std::size_t bytes, SUNMemoryType type,
                  void* queue);
  static int put_back(SUNMemoryHelper helper, SUNMemory memory, void* queue);

  SUNMemoryHelper source_, helper_;
  std::vector<Piece> pieces_;
};

}  // namespace migration
