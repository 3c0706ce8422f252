/* Only C can pass an enumerator that does not exist. The chemistry must refuse each. */
#include <sungpu/chemistry.h>

int main(void) {
  SUNGpuChemistry c = SUNGpuChemistry_Load("h2o2.yaml", NULL, SUNMEMTYPE_HOST, NULL);
  const int failed =
      c == NULL || SUNGpuChemistry_Load("h2o2.yaml", NULL, (SUNMemoryType)9, NULL) != NULL ||
      SUNGpuChemistry_SetMethod(c, (SUNGpuMethod)4) >= 0 ||
      SUNGpuChemistry_SetLayout(c, (SUNGpuSparseVectorLayout)9) >= 0 ||
      SUNGpuChemistry_SetArrayMemory(c, (SUNMemoryType)9) >= 0 ||
      SUNGpuChemistry_Advance(c, (SUNGpuReactor)2, 0, NULL, NULL, NULL, 1, NULL) >= 0 ||
      SUNGpuChemistry_AdvanceDensities(c, (SUNGpuEnergy)2, 0, NULL, NULL, NULL, 1, NULL) >= 0;
  SUNGpuChemistry_Free(&c);
  return failed;
}
