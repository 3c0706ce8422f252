#include "matrix/matrix_market.hpp"

#include <cerrno>
#include <fstream>
#include <limits>
#include <locale>
#include <system_error>
#include <vector>

namespace sungpu {

void write_matrix_market(const Matrix& matrix, std::int64_t block, const char* path) {
  const Structure& structure = *matrix.structure();
  const int blocks = structure.shape().blocks;
  require(block >= 0 && block < blocks, "there is no block ", block, " among ", blocks,
          "; they count from 0");
  const std::vector<double> slots = structure.download_block(matrix.view(), block);
  const MatrixView a{structure.pattern().host_view(), slots.data(),
                     matrix.view().implicit_diagonal};
  const bool with_implicit = a.implicit_diagonal != 0;
  int count = 0;
  a.pattern.for_each_entry(with_implicit, [&](int /*i*/, int /*j*/, int /*entry*/) { ++count; });

  std::ofstream file(path);
  file.imbue(std::locale::classic());
  file.precision(std::numeric_limits<double>::max_digits10);
  file << "%%MatrixMarket matrix coordinate real general\n% block " << block << " of " << blocks
       << '\n'
       << a.pattern.n << ' ' << structure.pattern().columns << ' ' << count << '\n';
  a.pattern.for_each_entry(with_implicit, [&](int i, int j, int entry) {
    file << i + 1 << ' ' << j + 1 << ' ' << a.value(0, entry) << '\n';
  });
  if (file.is_open()) file.close();
  if (!file) {
    fail(Fault::external, "cannot write ", path, ": ", std::generic_category().message(errno));
  }
}

}  // namespace sungpu
