/**
 * @file
 * Chemistry for arrays of cells: load a mechanism, and advance the cells where they lie.
 *
 * Link SunGpuSparse::chemistry. A mechanism is either a *gas*, from a file in Cantera's YAML
 * format, or a *network*, from KPP's files. A gas has its own rate laws and thermodynamics, and
 * uses the units kg, kmol, m, s, K, Pa and J. A network takes its rate constants from the caller,
 * in any consistent units. After any failure, SUNGpuSparse_LastError() names the cause.
 *
 * The cells are advanced by the integrator of sungpu/integrator.h, and its three promises hold: a
 * cell fails alone, its bits do not depend on the other cells, and a repeated call allocates
 * nothing. One object may be used by one thread at a time. A setter that fails changes nothing.
 */
#ifndef SUNGPU_CHEMISTRY_H
#define SUNGPU_CHEMISTRY_H

#include <sungpu/integrator.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @name Loading a mechanism
 * @{ */

/** A mechanism, together with the settings and the work space that advance its cells. */
typedef struct SUNGpuChemistry_* SUNGpuChemistry;

/**
 * Loads a mechanism from a file.
 * @param path A file of KPP if its name ends in .kpp, .def, .spc or .eqn, and otherwise one in
 *   Cantera's YAML format. The latter is also looked for on Cantera's data path.
 * @param phase The name of an ideal-gas phase, or NULL for the file's first phase.
 * @param memory SUNMEMTYPE_HOST for the CPU, or SUNMEMTYPE_DEVICE for the current CUDA device. It
 *   says where the work runs, and by default where the caller's arrays lie too.
 * @param sunctx The SUNDIALS context, or NULL for one of the object's own.
 * @return A new object, or NULL on failure.
 */
SUNGpuChemistry SUNGpuChemistry_Load(const char* path, const char* phase, SUNMemoryType memory,
                                     SUNContext sunctx);

/**
 * Loads a mechanism from text in memory, as if it were the content of the file `path`.
 *
 * That file is not opened. Its name chooses the format, appears in messages, and says in which
 * folder to look for the files that the text refers to.
 */
SUNGpuChemistry SUNGpuChemistry_LoadText(const char* text, const char* path, const char* phase,
                                         SUNMemoryType memory, SUNContext sunctx);

/** Frees an object, and sets the caller's pointer to NULL. Either pointer may be NULL. */
void SUNGpuChemistry_Free(SUNGpuChemistry* c);

/** @} */

/** @name Advancing cells
 * These functions return when the work is done: 0; SUNGPU_CELLS_FAILED if some cells failed and all
 * others are done; or a negative SUNDIALS code. If the code reports a wrong argument or a lack of
 * memory, no array is changed.
 * @{ */

/** The causes for which a cell fails, besides those of sungpu/integrator.h. */
enum {
  SUNGPU_CELL_BAD_TEMPERATURE = -20, /**< Its temperature is not positive. */
  SUNGPU_CELL_BAD_PRESSURE = -21,    /**< Its pressure or density is not positive. */
  /** Its mass fractions miss a sum of 1, or their negative parts miss 0, by more than 0.01. */
  SUNGPU_CELL_BAD_COMPOSITION = -22,
  SUNGPU_CELL_BAD_ENERGY = -23, /**< No temperature gives its energy. */
  SUNGPU_CELL_UNPHYSICAL = -24, /**< The rates have made a species or the temperature negative. */
  SUNGPU_CELL_UNBALANCED = -25, /**< In a very long step, rounding has changed atoms or energy. */
  SUNGPU_CELL_NO_MEMORY = -26   /**< Memory ran out after other cells had been advanced. */
};

/**
 * Optional arrays with values for each cell. They lie where the states do. Zero the struct first.
 *
 * A cell that is refused or skipped is left as it is. One that fails on its way keeps its last
 * accepted state.
 */
typedef struct {
  const sunrealtype* dt;  /**< Each cell's own time step, in place of the call's. */
  sunrealtype* step;      /**< In: the first step to try, or 0. Out: the one to try next time. */
  sunrealtype* t_reached; /**< How far the cell was advanced: 0 if it is refused or skipped. */
  int* status;            /**< 0, or a negative SUNGPU_CELL_ cause. */
  int* evaluations;       /**< Of the rates: the cell's cost. */
  const int* skip;        /**< A cell with a value other than 0 is skipped, with the status 0. */
  /** For SUNGpuChemistry_AdvanceDensities(): a constant source of each species, in kg/(m^3 s). */
  const sunrealtype* species_sources;
  /** For SUNGpuChemistry_AdvanceDensities(): a constant source of energy, in W/m^3. */
  const sunrealtype* energy_source;
  void* reserved[8]; /**< Later members take their place, so the size never changes. */
} SUNGpuChemistryPerCell;

/** What an adiabatic reactor holds fixed. */
typedef enum { SUNGPU_CONSTANT_VOLUME = 0, SUNGPU_CONSTANT_PRESSURE = 1 } SUNGpuReactor;

/**
 * Advances the cells of a gas, each as an adiabatic reactor.
 *
 * A negative mass fraction, as transport makes, takes no part in the reactions. It is set aside
 * and added to the result, so the mass of every element is kept.
 * @param c A gas.
 * @param reactor What is held fixed.
 * @param ncells The number of cells, which may be 0.
 * @param T The temperatures, which are advanced in place.
 * @param P The pressures. They are advanced at constant volume, and otherwise only read.
 * @param Y The mass fractions, which are advanced in place. By default that of species k is
 *   `Y[cell * species + k]`.
 * @param dt The time step, unless per_cell has each cell's own.
 * @param per_cell Further inputs and outputs, or NULL.
 */
int SUNGpuChemistry_Advance(SUNGpuChemistry c, SUNGpuReactor reactor, sunindextype ncells,
                            sunrealtype* T, sunrealtype* P, sunrealtype* Y, sunrealtype dt,
                            const SUNGpuChemistryPerCell* per_cell);

/** The energy that a flow code conserves. It includes the energy of formation. */
typedef enum { SUNGPU_INTERNAL_ENERGY = 0, SUNGPU_ENTHALPY = 1 } SUNGpuEnergy;

/**
 * Advances the conserved variables of a gas in cells of fixed volume, with constant sources.
 * @param c A gas.
 * @param kind What `energy` holds. Only its source changes it.
 * @param ncells The number of cells, which may be 0.
 * @param densities The partial density of each species, in kg/m^3, which is advanced in place.
 * @param energy The energy in J/m^3, which is advanced in place. It may be NULL if there are no
 *   sources. The cells then start from T, and keep the energy that they have there.
 * @param T Receives the temperature that the new energy gives. It may be NULL if `energy` is not.
 * @param dt The time step, unless per_cell has each cell's own.
 * @param per_cell Further inputs and outputs, among them the sources; or NULL.
 */
int SUNGpuChemistry_AdvanceDensities(SUNGpuChemistry c, SUNGpuEnergy kind, sunindextype ncells,
                                     sunrealtype* densities, sunrealtype* energy, sunrealtype* T,
                                     sunrealtype dt, const SUNGpuChemistryPerCell* per_cell);

/** What a network's rates depend on besides its state. The arrays lie where the states do. */
typedef struct {
  const sunrealtype* rate_constants; /**< One for each reaction and cell, in the file's order. */
  const sunrealtype* fixed; /**< One for each fixed species and cell, or NULL if there is none. */
} SUNGpuNetworkConstants;

/**
 * Advances the cells of a network.
 * @param c A network.
 * @param ncells The number of cells, which may be 0.
 * @param concentrations Those of the variable species, which are advanced in place.
 * @param constants The rate constants and the fixed species.
 * @param dt The time step, unless per_cell has each cell's own.
 * @param per_cell Further inputs and outputs, or NULL.
 */
int SUNGpuChemistry_AdvanceNetwork(SUNGpuChemistry c, sunindextype ncells,
                                   sunrealtype* concentrations,
                                   const SUNGpuNetworkConstants* constants, sunrealtype dt,
                                   const SUNGpuChemistryPerCell* per_cell);

/** Returns a cell's status in words, such as "no temperature gives the energy". */
const char* SUNGpuChemistry_StatusText(int status);

/** Stores the statistics of the last call that advanced cells. */
int SUNGpuChemistry_GetStatistics(SUNGpuChemistry c, SUNGpuStatistics* statistics);

/** @} */

/** @name What the mechanism holds
 * After a failure, a function that returns a number returns -1, and one that returns text returns
 * NULL. A text stays valid until the object is freed, or the order of its species is set.
 * @{ */

/** Returns 1 for a network, and 0 for a gas. */
int SUNGpuChemistry_IsNetwork(SUNGpuChemistry c);

/** Returns the number of species that are advanced. A network's counters are among them. */
int SUNGpuChemistry_SpeciesCount(SUNGpuChemistry c);

/** Returns the number of a network's fixed species, which is 0 for a gas. */
int SUNGpuChemistry_FixedCount(SUNGpuChemistry c);

/** Returns the name of species k, counted from 0. The fixed species follow the others. */
const char* SUNGpuChemistry_SpeciesName(SUNGpuChemistry c, int k);

/** Returns the index of a species. Upper and lower case matter only if two names differ by them. */
int SUNGpuChemistry_SpeciesIndex(SUNGpuChemistry c, const char* name);

/** Returns the molar mass of a gas's species, in kg/kmol. */
sunrealtype SUNGpuChemistry_MolarMass(SUNGpuChemistry c, int k);

/** Returns the number of reactions. */
int SUNGpuChemistry_ReactionCount(SUNGpuChemistry c);

/** Returns the equation of reaction r, counted from 0 in the file's order. */
const char* SUNGpuChemistry_ReactionEquation(SUNGpuChemistry c, int r);

/** Returns a reaction's label in KPP, or its id in Cantera. It is empty if there is none. */
const char* SUNGpuChemistry_ReactionLabel(SUNGpuChemistry c, int r);

/** @} */

/** @name Settings
 * Each setter returns 0, or a negative SUNDIALS code. Those that share their name with a setter of
 * sungpu/integrator.h mean the same.
 * @{ */

/**
 * Gives a network's species the order of the caller's arrays, as KPP's SPC_NAMES lists it.
 *
 * By default they have the order of their declarations, and the counters follow the other variable
 * species. Tolerances that were set move with their species.
 * @param c A network.
 * @param count The number of variable species, or of all species to order the fixed ones too.
 * @param names Each name once, those of the fixed species last. Blanks around a name are ignored.
 */
int SUNGpuChemistry_SetSpeciesOrder(SUNGpuChemistry c, int count, const char* const* names);

/** Chooses the method. The default is BDF for a gas, and RODAS3 for a network. */
int SUNGpuChemistry_SetMethod(SUNGpuChemistry c, SUNGpuMethod method);

/**
 * Sets the relative tolerance, and one absolute tolerance for all species.
 *
 * The default rtol is 1e-6. A gas's atol is a mass fraction, and a network's a concentration. An
 * atol of 0 stands for the default, which is chosen for each cell.
 */
int SUNGpuChemistry_SetScalarTolerances(SUNGpuChemistry c, sunrealtype rtol, sunrealtype atol);

/** Sets the relative tolerance, and a positive absolute one for each species that is advanced. */
int SUNGpuChemistry_SetTolerances(SUNGpuChemistry c, sunrealtype rtol,
                                  const sunrealtype* host_atol);

/**
 * Leaves out the reactions in the cells of a gas that start colder than this. The default is 0 K.
 *
 * Such a cell still gets its sources. It has the status 0, and reaches the end of its time step.
 */
int SUNGpuChemistry_SetMinTemperature(SUNGpuChemistry c, sunrealtype kelvin);

/** Limits the steps that a cell takes in one call. */
int SUNGpuChemistry_SetMaxSteps(SUNGpuChemistry c, int max_steps);

/** Says where the caller's arrays lie. On the GPU, host arrays are copied there and back. */
int SUNGpuChemistry_SetArrayMemory(SUNGpuChemistry c, SUNMemoryType memory);

/** Sets the layout of every array that has several values for each cell. */
int SUNGpuChemistry_SetLayout(SUNGpuChemistry c, SUNGpuSparseVectorLayout layout);

/** Sets the cudaStream_t on which the work is ordered. It must live while the object has it. */
int SUNGpuChemistry_SetStream(SUNGpuChemistry c, void* cuda_stream);

/** Takes the work space from a helper that outlives the object, or from the system for NULL. */
int SUNGpuChemistry_SetMemoryHelper(SUNGpuChemistry c, SUNMemoryHelper helper);

/** Bounds the work space, or restores the default for 0. No result depends on the bound. */
int SUNGpuChemistry_SetMemoryLimit(SUNGpuChemistry c, size_t bytes);

/**
 * Sets a function that receives the progress, and can cancel; or NULL.
 *
 * It is also called for each chunk of cells, and is not called again once it has cancelled.
 */
int SUNGpuChemistry_SetProgress(SUNGpuChemistry c, SUNGpuProgressFn progress, void* user_data);

/** @} */

/** @name Rates and Jacobians
 * These serve diagnostics, and programs that couple their cells under CVODE. The *state* of a gas's
 * cell is the concentration of each species in kmol/m^3, followed by the temperature. That of a
 * network's cell is its variable species. `constants` is NULL for a gas.
 *
 * On the GPU, a function only queues its work on the stream, unless the arrays lie on the host. It
 * returns 0, or a negative SUNDIALS code.
 * @{ */

/**
 * Stores the derivative of each cell's state.
 *
 * For a gas that is the molar production rate of each species, followed by the heating rate of an
 * adiabatic reactor of constant volume.
 */
int SUNGpuChemistry_Rates(SUNGpuChemistry c, sunindextype ncells, const sunrealtype* states,
                          const SUNGpuNetworkConstants* constants, sunrealtype* derivatives);

/** Stores each cell's net rate of progress of every reaction, in the file's order. */
int SUNGpuChemistry_ReactionRates(SUNGpuChemistry c, sunindextype ncells, const sunrealtype* states,
                                  const SUNGpuNetworkConstants* constants, sunrealtype* rates);

/**
 * Returns a new SUNMatrix_GpuSparse with a block for each cell, or NULL on failure.
 *
 * It has the Jacobian's pattern with a full diagonal, and the object's memory, layout and stream.
 * The caller destroys it, and does so first if the object has a SUNDIALS context of its own.
 */
SUNMatrix SUNGpuChemistry_NewMatrix(SUNGpuChemistry c, sunindextype ncells);

/**
 * Stores the exact Jacobian of SUNGpuChemistry_Rates(), for as many cells as J has blocks.
 *
 * J is a matrix from SUNGpuChemistry_NewMatrix(), or a clone of one.
 */
int SUNGpuChemistry_Jacobian(SUNGpuChemistry c, const sunrealtype* states,
                             const SUNGpuNetworkConstants* constants, SUNMatrix J);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
