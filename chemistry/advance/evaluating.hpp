// Evaluates rates and Jacobians on the caller's arrays.
#pragma once

#include "chemistry/advance/chunks.hpp"
#include "chemistry/model/chemistry.hpp"

namespace sungpu::kinetics {

// Fills in the constants of CellData for a chunk of a network's cells.
void fold_constants(const Chunks& chunks, const ModelView& model, const CallerArrays& chunk,
                    double* constants);

// Does what Chemistry::evaluate() does, on all of the CPU's threads. The items must not be those
// of an integrator's callback.
void evaluate_in_parallel(const Chemistry& chemistry, Quantity what, const ItemList& items);

// Fills in CallerArrays::derivatives or CallerArrays::progress, whichever is given. If neither is,
// it writes the Jacobians, one cell after another, to `jacobians`, which lies where the work runs.
void evaluate_cells(const Chemistry& chemistry, Chunks& chunks, const CallerArrays& arrays,
                    double* jacobians = nullptr);

}  // namespace sungpu::kinetics
