/* Makes a SUNContext for Fortran programs that lack SUNDIALS' own modules. Only C can name the null
 * communicator, whose type and value depend on how SUNDIALS was built. */
#include <stddef.h>
#include <sundials/sundials_context.h>

#if SUNDIALS_VERSION_MAJOR < 7
#define SUN_COMM_NULL NULL
#endif

SUNContext sungpu_new_context(void) {
  SUNContext context = NULL;
  return SUNContext_Create(SUN_COMM_NULL, &context) == 0 ? context : NULL;
}

void sungpu_free_context(SUNContext* context) { SUNContext_Free(context); }
