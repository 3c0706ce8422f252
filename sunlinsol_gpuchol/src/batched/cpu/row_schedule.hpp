// The tables for factoring a block row by row; see group_rows.hpp. Rows and columns are numbered by
// their pivots.
//
// The block is factored as  A = (D + L) (I + U).  Its factors are one array, as long as the plan's.
// First come the rows of L, each followed by the inverse of its pivot. The rows of U then lie where
// the plan has them.
#pragma once

#include <cstdint>

#include "core/tables.hpp"
#include "matrix/matrix.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cpu {

// A list for each row.
template <class Item>
struct ByRow {
  struct Range {
    const Item* begin() const { return first; }
    const Item* end() const { return last; }
    int size() const { return static_cast<int>(last - first); }

    const Item *first, *last;
  };

  Range operator[](int i) const { return {items + start[i], items + start[i + 1]}; }

  const std::int64_t* start;
  const Item* items;
};

// Consecutive pivots of one supernode, whose rows of U are subtracted together from a later row.
// Each of those rows has entries in the later pivots' columns, and then in the columns that all of
// them share.
struct PivotRun {
  static constexpr int kMostPivots = 4;

  std::int64_t position;     // of the first pivot's row of U, which the others follow
  std::int64_t first_index;  // where the shared columns start in the plan's indices of U
  int first, pivots;
  int shared;  // the number of shared columns
};

// The elimination subtracts a sum of products l_ik u_kj from an entry a_ij. These two types spell
// such a sum out. Their offsets are in bytes, which saves an instruction for each operand.
struct UpdatedEntry {
  std::uint32_t in_row, products;
};
struct Product {
  std::uint32_t in_row, in_factors;
};

// A row is eliminated in one of two ways, of which the pattern decides.
//
// Subtracting runs of pivots loads and stores an entry of the row once for each run. That is quick
// if the runs are long. The factors of most reaction networks have hardly any supernodes, though.
// Summing each entry's products in a register is then twice as fast, but needs a table with an
// element for every multiplication.
struct RowSchedule {
  std::int64_t lower_position(int i) const { return lower_columns.start[i] + i; }

  const int* pivot_of;       // each unknown
  const int* entry_column;   // of each entry of the pattern
  const double* identity;    // by entry
  ByRow<int> lower_columns;  // rising

  // Only the tables of the chosen way are filled. All are in the order of their use.
  bool sums_products;
  ByRow<PivotRun> runs;
  ByRow<UpdatedEntry> updated_entries;
  const Product* products;
};

// The pattern must be sorted CSR without duplicates. `value_bytes` is the size of one value of the
// factors, with all its lanes.
Tables<RowSchedule> row_schedule(const symbolic::Plan& plan, const Structure& structure,
                                 int value_bytes);

}  // namespace sungpu::cpu
