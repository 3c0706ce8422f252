/**
 * @file
 * An integrator for many small stiff systems, in which every system takes its own steps.
 *
 * Link SunGpuSparse::integrator. A *cell* is one system M y' = f(t, y) of n unknowns. All cells
 * share the sparsity pattern of their Jacobians, and the constant mass matrix M, which is the
 * identity by default. After any failure, SUNGpuSparse_LastError() names the cause.
 *
 * The integrator makes three promises.
 * - A cell fails alone. It keeps its last accepted state, and its status names the cause.
 * - A cell's bits do not depend on the other cells, their number or their order. This holds for one
 *   build, processor model and pattern, given callbacks with the same property.
 * - One integrator serves any number of cells within a bound on memory, and a repeated call
 *   allocates nothing.
 *
 * An integrator may be used by one thread at a time. Its setters copy the host arrays that they are
 * given, and leave it unchanged if they fail.
 */
#ifndef SUNGPU_INTEGRATOR_H
#define SUNGPU_INTEGRATOR_H

#include <stddef.h>
#include <sunlinsol/sunlinsol_gpuchol.h>
#include <sunmatrix/sunmatrix_gpusparse.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @name What a callback sees
 * @{ */

/**
 * One call's share of the cells: 0 or more *items*, several of which may belong to one cell.
 *
 * A kernel takes it by value. Use the functions below, and not its members.
 */
typedef struct SUNGpuWork {
  /** @cond */
  const int* items;
  const sunindextype* cells;
  const sunrealtype* times;
  const sunrealtype* states;
  sunrealtype* results;
  void* stream;
  int stride;
  int max_items;
  const int* result_rows;
  void* reserved[4];
  /** @endcond */
} SUNGpuWork;

/** On the CPU, the items are padded to a multiple of this number. */
enum { SUNGPU_WORK_PADDING = 8 };

/** On the host: returns a positive upper bound on the items, which is the size to launch. */
int SUNGpuWork_MaxItems(const SUNGpuWork* w);

/** On the host: returns the cudaStream_t on which the callback must queue its work. */
void* SUNGpuWork_Stream(const SUNGpuWork* w);

/** @cond */
#ifndef SUNGPU_WORK_ACCESSOR
#ifdef __CUDACC__
#define SUNGPU_WORK_ACCESSOR static __host__ __device__ __forceinline__
#else
#define SUNGPU_WORK_ACCESSOR static inline
#endif
#endif
/** @endcond */

/**
 * Returns the number of items.
 *
 * This function and those below are for code that runs where the integrator's memory is. They are
 * inline, and the library also exports them for other languages.
 */
SUNGPU_WORK_ACCESSOR int SUNGpuWork_Items(const SUNGpuWork* w) { return *w->items; }

/** Returns the index, in the caller's arrays, of the cell that an item belongs to. */
SUNGPU_WORK_ACCESSOR sunindextype SUNGpuWork_Cell(const SUNGpuWork* w, int item) {
  return w->cells[item];
}

/** Returns an item's time. */
SUNGPU_WORK_ACCESSOR sunrealtype SUNGpuWork_Time(const SUNGpuWork* w, int item) {
  return w->times[item];
}

/** Returns unknown i of an item. */
SUNGPU_WORK_ACCESSOR sunrealtype SUNGpuWork_State(const SUNGpuWork* w, int item, int i) {
  return w->states[(size_t)i * (size_t)w->stride + (size_t)item];
}

/**
 * Sets an item's result k: a derivative, a Jacobian's entry in the caller's order, or an event's
 * function. A callback must set every result of every item.
 */
SUNGPU_WORK_ACCESSOR void SUNGpuWork_Set(const SUNGpuWork* w, int item, int k, sunrealtype value) {
  w->results[(size_t)k * (size_t)w->stride + (size_t)item] = value;
}

/**
 * Returns the states as an array, for code that vectorises: unknown i of an item is at
 * `[i * stride + item]`.
 *
 * On the CPU, the items are padded to a multiple of SUNGPU_WORK_PADDING with valid states, times
 * and cells. The results of the padding may be written, and are ignored.
 */
SUNGPU_WORK_ACCESSOR const sunrealtype* SUNGpuWork_States(const SUNGpuWork* w) { return w->states; }

/** Returns the results as an array: result k of an item is at `[k * stride + item]`. */
SUNGPU_WORK_ACCESSOR sunrealtype* SUNGpuWork_Results(const SUNGpuWork* w) { return w->results; }

/** Returns the stride of the states and of the results. */
SUNGPU_WORK_ACCESSOR int SUNGpuWork_Stride(const SUNGpuWork* w) { return w->stride; }

/**
 * Evaluates a function for every item.
 *
 * It is called on the host, and on the CPU back end from several threads at once. On the GPU it
 * only queues work on the given stream. A result of NaN rejects that cell's step.
 * @return 0. Anything else stops the whole call of SUNGpuIntegrator_Advance().
 */
typedef int (*SUNGpuCellsFn)(const SUNGpuWork* work, void* user_data);

/** @} */

/** @name Advancing cells
 * @{ */

/** An integrator. */
typedef struct SUNGpuIntegrator_* SUNGpuIntegrator;

/** What SUNGpuIntegrator_Advance() returns if some cells failed, and all others are done. */
enum { SUNGPU_CELLS_FAILED = 1 };

/** The causes for which a cell fails. */
enum {
  SUNGPU_CELL_NOT_FINITE = -1,     /**< Its input, or a callback's result, is NaN or infinite. */
  SUNGPU_CELL_TOO_MANY_STEPS = -2, /**< See SUNGpuIntegrator_SetMaxSteps(). */
  SUNGPU_CELL_STEP_TOO_SMALL = -3, /**< No step meets the tolerances, as if y blows up. */
  SUNGPU_CELL_NO_CONVERGENCE = -4, /**< Newton's iteration fails, in a step or at the start. */
  SUNGPU_CELL_SINGULAR = -5,       /**< Its matrix is singular, as in a DAE of higher index. */
  SUNGPU_CELL_CANCELLED = -6,      /**< A callback stopped the call. */
  SUNGPU_CELL_BAD_INPUT = -7       /**< It ends before it starts, or its atol_scale is negative. */
};

/**
 * Optional arrays with values for each cell. They lie where y does. Zero the struct first.
 *
 * An array with several values for each cell has the layout of y; see SUNGpuIntegrator_SetLayout().
 */
typedef struct {
  const sunrealtype* t0;  /**< Each cell's own start time, as when it resumes after an event. */
  const sunrealtype* t1;  /**< Each cell's own end time. */
  sunrealtype* step;      /**< In: the first step to try, or 0. Out: the one to try next time. */
  sunrealtype* t_reached; /**< The time of the state that is left in y. */
  int* status; /**< 0 if done, 1 + e if stopped by event e, or a negative SUNGPU_CELL_ cause. */
  int* evaluations; /**< Of the right-hand side: the cell's cost. */
  /** A cell with a value other than 0 is left as it is, with the status 0 and no evaluations. */
  const int* skip;
  const sunrealtype* atol_scale; /**< A factor on the cell's absolute tolerances. */
  /**
   * Receives n values for each output time. Those of a time that the cell does not reach become
   * NaN. Those of a time before its start are left alone, so a resumed cell fills the same array.
   */
  sunrealtype* outputs;
  /** Receives `records` times for each event, in rising order, and NaN where there are fewer. */
  sunrealtype* event_times;
  const sunrealtype* doses; /**< n values for each stop, added like those that all cells share. */
  void* reserved[5];        /**< Later members take their place, so the size never changes. */
} SUNGpuPerCell;

/**
 * Creates an integrator. Its defaults are BDF, rtol 1e-6 and atol 1e-12.
 * @param n The number of unknowns of a cell.
 * @param rowptr The n + 1 offsets at which the rows of the Jacobian's zero-based CSR pattern start.
 *   The columns of a row may be unsorted, duplicates add up, and the diagonal need not be stored.
 * @param colind The column of each entry. If jacobian is NULL, both arrays may be NULL, and the
 *   integrator then finds the pattern.
 * @param rhs Evaluates f.
 * @param jacobian Evaluates the entries of df/dy. If it is NULL, they come from coloured
 *   differences. Each such Jacobian is tested, and the pattern is widened if it lacks an entry.
 * @param user_data Passed to every callback.
 * @param memory SUNMEMTYPE_HOST for the CPU, or SUNMEMTYPE_DEVICE for the current CUDA device. It
 *   says where the work and the callbacks' data are, and by default the caller's arrays too.
 * @param sunctx The SUNDIALS context.
 * @return A new integrator, or NULL on failure.
 */
SUNGpuIntegrator SUNGpuIntegrator_Create(sunindextype n, const sunindextype* rowptr,
                                         const sunindextype* colind, SUNGpuCellsFn rhs,
                                         SUNGpuCellsFn jacobian, void* user_data,
                                         SUNMemoryType memory, SUNContext sunctx);

/**
 * Advances cells from t0 to t1, and returns when the work is done.
 *
 * The callbacks see no time outside [t0, t1]. Integration backwards is refused.
 * @param g The integrator.
 * @param ncells The number of cells, which may be 0.
 * @param y The states, which are advanced in place. By default unknown i is `y[cell * n + i]`.
 * @param t0 The start time, unless per_cell has each cell's own.
 * @param t1 The end time, unless per_cell has each cell's own.
 * @param per_cell Further inputs and outputs, or NULL.
 * @return 0; SUNGPU_CELLS_FAILED; or a negative SUNDIALS code. If an argument is wrong, y is
 *   untouched. If a callback fails, the unfinished cells are left as if they had been cancelled.
 */
int SUNGpuIntegrator_Advance(SUNGpuIntegrator g, sunindextype ncells, sunrealtype* y,
                             sunrealtype t0, sunrealtype t1, const SUNGpuPerCell* per_cell);

/** Frees an integrator, and sets the caller's pointer to NULL. Either pointer may be NULL. */
void SUNGpuIntegrator_Free(SUNGpuIntegrator* g);

/** Returns a cell's status in words, such as "the step became too small". */
const char* SUNGpuIntegrator_StatusText(int status);

/** @} */

/** @name The method and its accuracy
 * Each setter returns 0, or a negative SUNDIALS code.
 * @{ */

/** A method of integration. */
typedef enum {
  SUNGPU_BDF = 0,    /**< Orders 1 to 5. It reuses Jacobians, which may be approximate. */
  SUNGPU_RODAS3 = 1, /**< A Rosenbrock method of order 3. All three need the exact Jacobian. */
  SUNGPU_RODAS4 = 2, /**< A Rosenbrock method of order 4. */
  SUNGPU_RODAS5P = 3 /**< A Rosenbrock method of order 5. */
} SUNGpuMethod;

/** Chooses the method. */
int SUNGpuIntegrator_SetMethod(SUNGpuIntegrator g, SUNGpuMethod method);

/** Sets the relative tolerance, and an absolute tolerance for each of the n unknowns. */
int SUNGpuIntegrator_SetTolerances(SUNGpuIntegrator g, sunrealtype rtol,
                                   const sunrealtype* host_atol);

/** Sets the relative tolerance, and one absolute tolerance for all unknowns. */
int SUNGpuIntegrator_SetScalarTolerances(SUNGpuIntegrator g, sunrealtype rtol, sunrealtype atol);

/**
 * Chooses the unknowns whose errors limit the step: those whose flag is not 0, or all for NULL.
 *
 * Leave out unknowns that only accumulate a diagnostic, or algebraic ones.
 */
int SUNGpuIntegrator_SetErrorNorm(SUNGpuIntegrator g, const int* host_flags);

/**
 * Keeps the unknowns whose flag is not 0 from becoming negative; or none for NULL.
 *
 * What a step overdraws is taken back from the unknowns that received it, so linear invariants such
 * as mass are kept. A cell that fails is tried once more, with only its results corrected.
 */
int SUNGpuIntegrator_SetNonNegative(SUNGpuIntegrator g, const int* host_flags);

/** Limits the size of a step. 0 means no limit. A step that ends an interval may be smaller. */
int SUNGpuIntegrator_SetStepLimits(SUNGpuIntegrator g, sunrealtype min_step, sunrealtype max_step);

/** Limits a cell's steps from one output time, stop or end to the next. The default is 500,000. */
int SUNGpuIntegrator_SetMaxSteps(SUNGpuIntegrator g, int max_steps);

/** Declares that f does not depend on t, which saves a Rosenbrock step one evaluation. */
int SUNGpuIntegrator_SetAutonomous(SUNGpuIntegrator g, sunbooleantype autonomous);

/**
 * Says how long BDF keeps a Jacobian with which Newton's iteration converges.
 * @param g The integrator.
 * @param max_steps The most steps that one Jacobian serves. The default is 50.
 * @param max_growth After a cell's first ten steps, a Jacobian is renewed when the step is this
 * many times the smallest that it has served. The default is 1,000.
 */
int SUNGpuIntegrator_SetJacobianReuse(SUNGpuIntegrator g, int max_steps, sunrealtype max_growth);

/**
 * Chooses the precision in which BDF stores the factors of an ODE's matrices.
 *
 * Single precision is a request: it is used where it is faster, and it keeps linear invariants only
 * to within the tolerances. The default is double precision.
 */
int SUNGpuIntegrator_SetPrecision(SUNGpuIntegrator g, SUNGpuCholPrecision precision);

/** @} */

/** @name The problem
 * Each setter returns 0, or a negative SUNDIALS code. A count of 0 removes the setting.
 * @{ */

/** Sets the pointer that the callbacks receive. */
int SUNGpuIntegrator_SetUserData(SUNGpuIntegrator g, void* user_data);

/**
 * Sets a constant mass matrix in zero-based CSR, or the identity if all arrays are NULL.
 *
 * If it is singular, the problem must be a DAE of index 1. At its start and after each stop, a cell
 * then solves for its algebraic unknowns by a damped Newton iteration that keeps M y. It does so
 * even if t1 equals t0.
 */
int SUNGpuIntegrator_SetMassMatrix(SUNGpuIntegrator g, const sunindextype* rowptr,
                                   const sunindextype* colind, const sunrealtype* host_values);

/** Sets the times, which must not fall, at which SUNGpuPerCell::outputs receives the states. */
int SUNGpuIntegrator_SetOutputTimes(SUNGpuIntegrator g, int count, const sunrealtype* host_times);

/**
 * Sets the times at which every cell stops and starts afresh, because f or the state jumps.
 *
 * The callbacks see times just before and just after a stop, but never the stop itself. A dose is
 * given when a cell leaves a stop: one at t0 is given, and one at t1 is left for the next call.
 * @param g The integrator.
 * @param count The number of stops.
 * @param host_times The times, which must rise.
 * @param host_doses n values for each stop, which are added to every cell's state; or NULL.
 */
int SUNGpuIntegrator_SetStops(SUNGpuIntegrator g, int count, const sunrealtype* host_times,
                              const sunrealtype* host_doses);

/** What an event is, and what it does. */
typedef struct {
  int direction; /**< 1 if the function must rise through zero, -1 if it must fall, 0 for both. */
  sunbooleantype terminal; /**< Whether the cell stops just after the root, or goes on. */
} SUNGpuEvent;

/**
 * Sets events, which are the roots of functions of a cell's time and state.
 *
 * The functions are sampled at six points of each step, and more closely wherever a polynomial
 * through those points could hide two roots. A root at a cell's start is not an event, but a jump
 * through zero at a stop is one. Only steps that have met the tolerances are sampled. A cell's
 * items in one call are adjacent, and their times rise.
 * @param g The integrator.
 * @param count The number of events.
 * @param events The description of each event, in host memory.
 * @param functions Sets result e of each item to the function of event e.
 * @param records How many times of each event SUNGpuPerCell::event_times holds; at least 1.
 */
int SUNGpuIntegrator_SetEvents(SUNGpuIntegrator g, int count, const SUNGpuEvent* events,
                               SUNGpuCellsFn functions, int records);

/**
 * Says which unknowns the events' functions read: those whose flag is not 0, or all for NULL.
 *
 * Only those are interpolated, which saves much of a step's work. The others are NaN.
 */
int SUNGpuIntegrator_SetEventUnknowns(SUNGpuIntegrator g, const int* host_flags);

/**
 * Integrates the derivatives of the state by `count` parameters along with it.
 *
 * A cell's state then has `1 + count` *parts* of n values: the unknowns, and then the *sensitivity*
 * to each parameter. That holds for y, for `outputs` and `doses` of SUNGpuPerCell, and for the
 * states that the callbacks see. A sensitivity starts as the derivative of the initial state, which
 * is zero for a rate constant, and a unit vector for an initial value. All parts are solved for
 * with the same factors, and each must meet the tolerances. Every sensitivity is taken at a fixed
 * time, also where an event has stopped the cell.
 *
 * The integrator must have an exact Jacobian callback, and non-negativity must be off.
 * @param g The integrator.
 * @param count The number of parameters.
 * @param dfdp Sets result `q * n + i` to the derivative of f_i by parameter q.
 * @param jacobian_derivatives Sets result `q * nnz + k` to the total derivative of the Jacobian's
 *   entry k by parameter q: that by the parameter itself, plus that by the unknowns times their
 *   sensitivity. It may be NULL for BDF without a mass matrix.
 * @param host_scales Each parameter's typical size, by which the absolute tolerances of its
 *   sensitivity are divided; or NULL for 1.
 */
int SUNGpuIntegrator_SetSensitivities(SUNGpuIntegrator g, int count, SUNGpuCellsFn dfdp,
                                      SUNGpuCellsFn jacobian_derivatives,
                                      const sunrealtype* host_scales);

/** @} */

/** @name Memory, streams and progress
 * Each setter returns 0, or a negative SUNDIALS code.
 * @{ */

/**
 * Says where y and the arrays of SUNGpuPerCell lie.
 *
 * An integrator on the GPU copies host arrays to the device and back, in chunks.
 */
int SUNGpuIntegrator_SetArrayMemory(SUNGpuIntegrator g, SUNMemoryType memory);

/**
 * Sets the layout of y, and of every array that has some number w of values for each cell.
 *
 * Value j of a cell is at `cell * w + j` for SUNGPUSPARSE_BLOCK_MAJOR, which is the default, and at
 * `j * ncells + cell` for SUNGPUSPARSE_UNKNOWN_MAJOR.
 */
int SUNGpuIntegrator_SetLayout(SUNGpuIntegrator g, SUNGpuSparseVectorLayout layout);

/** Sets the cudaStream_t on which the work is ordered, and which the callbacks are given. */
int SUNGpuIntegrator_SetStream(SUNGpuIntegrator g, void* cuda_stream);

/** Takes the work space from a helper that outlives the integrator, or from the system for NULL. */
int SUNGpuIntegrator_SetMemoryHelper(SUNGpuIntegrator g, SUNMemoryHelper helper);

/**
 * Bounds the work space, which then holds fewer cells at once. No result depends on the bound.
 *
 * The default of 0 stands for no bound on the CPU. On the GPU it stands for a quarter of its
 * memory, or half of what is free if that is less.
 */
int SUNGpuIntegrator_SetMemoryLimit(SUNGpuIntegrator g, size_t bytes);

/**
 * Receives the number of cells that are finished, on the thread that called Advance.
 * @return 0 to go on. Anything else leaves each unfinished cell at its last accepted state, with
 *   the status SUNGPU_CELL_CANCELLED.
 */
typedef int (*SUNGpuProgressFn)(sunindextype finished, sunindextype ncells, void* user_data);

/** Sets a function that is called at the start, about every 50 ms, and at the end; or NULL. */
int SUNGpuIntegrator_SetProgress(SUNGpuIntegrator g, SUNGpuProgressFn progress, void* user_data);

/** @} */

/** @name What the integrator did
 * @{ */

/** The work of the last call of SUNGpuIntegrator_Advance(), summed over its cells. */
typedef struct {
  long long steps;            /**< Accepted steps. */
  long long rejected_steps;   /**< Attempts that failed, for any cause. */
  long long evaluations;      /**< Of the right-hand side, those for differences included. */
  long long jacobians;        /**< Evaluations of the Jacobian. */
  long long factorisations;   /**< Of a cell's matrix. */
  long long repairs;          /**< Factorisations that were repeated with row exchanges. */
  long long failed_cells;     /**< Cells with a negative status. */
  long long added_entries;    /**< Entries by which the pattern was widened. */
  long long colours;          /**< The colours of the differences, or 0 with a Jacobian callback. */
  long long cells_at_once;    /**< How many cells the work space holds. */
  long long bytes;            /**< The size of the work space. */
  long long single_precision; /**< 1 if the factors were stored in single precision, else 0. */
  long long reserved[8];      /**< Later members take their place. */
} SUNGpuStatistics;

/** Stores the statistics of the last call. Returns 0, or a negative SUNDIALS code. */
int SUNGpuIntegrator_GetStatistics(SUNGpuIntegrator g, SUNGpuStatistics* statistics);

/**
 * Stores pointers to the Jacobian's pattern in CSR, as it was given, found or widened.
 *
 * Pass it to a later integrator, which then gives equal bits from its first call on. The arrays lie
 * on the host, and stay valid until the next Advance or Free.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuIntegrator_GetPattern(SUNGpuIntegrator g, const sunindextype** rowptr,
                                const sunindextype** colind);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
