/* Follows the ozone at a height of 30 km for some days of June, in a box at each latitude. The
 * arrays lie on the host, and the work runs on the GPU if there is one. Units are molecules, cm
 * and s. Usage: box examples/box/ozone.kpp */
#include <math.h>
#include <stdio.h>
#include <sungpu/chemistry.h>

enum { BOXES = 181, REACTIONS = 7, STEPS_PER_DAY = 72, STEPS = 5 * STEPS_PER_DAY / 2 };

/* The program has its own order of species, as a host model does. The fixed ones come last. */
enum { O3, NO2, NO, O, VARIABLE };
enum { M, O2, FIXED };
static const char* const names[VARIABLE + FIXED] = {"O3", "NO2", "NO", "O", "M", "O2"};

/* The photolysis rates are round numbers that follow the height of the sun. The other constants
 * are those of the NASA/JPL evaluation, "Chemical Kinetics and Photochemical Data for Use in
 * Atmospheric Studies". */
static void set_rate_constants(double latitude, double days, double k[REACTIONS]) {
  const double degree = acos(-1) / 180, north = latitude * degree, tilt = 23.4 * degree;
  const double sun =
      fmax(0, sin(north) * sin(tilt) - cos(north) * cos(tilt) * cos(360 * degree * days));
  const double T = 228 + 10 * sin(north);
  k[0] = 5e-11 * sun;
  k[1] = 8e-4 * sun;
  k[2] = 1e-2 * sun;
  k[3] = 6.0e-34 * pow(T / 300, -2.4);
  k[4] = 8.0e-12 * exp(-2060 / T);
  k[5] = 3.0e-12 * exp(-1500 / T);
  k[6] = 5.1e-12 * exp(210 / T);
}

static int simulate(SUNGpuChemistry air) {
  static double c[BOXES][VARIABLE], fixed[BOXES][FIXED], k[BOXES][REACTIONS], next_step[BOXES];
  for (int box = 0; box < BOXES; ++box) {
    c[box][O3] = 3e12;
    c[box][NO2] = 2e9;
    fixed[box][M] = 3.8e17;
    fixed[box][O2] = 0.21 * fixed[box][M];
  }
  if (SUNGpuChemistry_SetSpeciesOrder(air, VARIABLE + FIXED, names) != 0) return 1;
  if (SUNGpuChemistry_SetArrayMemory(air, SUNMEMTYPE_HOST) != 0) return 1;
  if (SUNGpuChemistry_SetScalarTolerances(air, 1e-4, 1) != 0) return 1;

  const SUNGpuNetworkConstants constants = {.rate_constants = k[0], .fixed = fixed[0]};
  /* Each call starts with the steps at which the last one ended. */
  const SUNGpuChemistryPerCell per_cell = {.step = next_step};
  const double dt = 86400.0 / STEPS_PER_DAY;
  for (int step = 0; step < STEPS; ++step) {
    for (int box = 0; box < BOXES; ++box) {
      set_rate_constants(box - 90, (step + 0.5) / STEPS_PER_DAY, k[box]);
    }
    if (SUNGpuChemistry_AdvanceNetwork(air, BOXES, c[0], &constants, dt, &per_cell) != 0) return 1;
  }

  printf("At noon on the third day, per cm^3:\nlatitude %10s %10s %10s\n", "O3", "NO2", "NO");
  for (int box = 0; box < BOXES; box += 30) {
    printf("%-8d %10.4e %10.4e %10.4e\n", box - 90, c[box][O3], c[box][NO2], c[box][NO]);
  }
  return 0;
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: box examples/box/ozone.kpp\n");
    return 1;
  }
  const SUNMemoryType memory = SUNGpuSparse_DeviceAvailable() ? SUNMEMTYPE_DEVICE : SUNMEMTYPE_HOST;
  printf("Running on the %s.\n", memory == SUNMEMTYPE_DEVICE ? "GPU" : "CPU");
  SUNGpuChemistry air = SUNGpuChemistry_Load(argv[1], NULL, memory, NULL);
  const int failed = air == NULL || simulate(air) != 0;
  if (failed) fprintf(stderr, "%s\n", SUNGpuSparse_LastError());
  SUNGpuChemistry_Free(&air);
  return failed;
}
