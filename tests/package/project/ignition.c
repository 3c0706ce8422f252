/* Loads GRI-Mech 3.0, and burns two cells of methane and air for 0.1 s. */
#include <stdio.h>
#include <sungpu/chemistry.h>

int main(void) {
  SUNGpuChemistry gas = SUNGpuChemistry_Load("gri30.yaml", NULL, SUNMEMTYPE_HOST, NULL);
  if (gas == NULL) return puts(SUNGpuSparse_LastError()), 1;
  sunrealtype T[2] = {1400, 1600}, P[2] = {1e5, 1e6}, Y[2 * 53] = {0};
  for (int cell = 0; cell < 2; ++cell) {
    Y[cell * 53 + SUNGpuChemistry_SpeciesIndex(gas, "CH4")] = 0.055;
    Y[cell * 53 + SUNGpuChemistry_SpeciesIndex(gas, "O2")] = 0.22;
    Y[cell * 53 + SUNGpuChemistry_SpeciesIndex(gas, "N2")] = 0.725;
  }
  int code = SUNGpuChemistry_Advance(gas, SUNGPU_CONSTANT_PRESSURE, 2, T, P, Y, 0.1, NULL);
  printf("%.0f K, %.0f K\n", T[0], T[1]);
  SUNGpuChemistry_Free(&gas);
  return code != 0;
}
