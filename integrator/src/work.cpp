// Exports the accessors of SUNGpuWork, which are inline everywhere else, for other languages.
#define SUNGPU_WORK_ACCESSOR
#include <sungpu/integrator.h>

int SUNGpuWork_MaxItems(const SUNGpuWork* w) { return w->max_items; }
void* SUNGpuWork_Stream(const SUNGpuWork* w) { return w->stream; }
