// How the chemistry writes its Jacobians straight into the slots of the cells in flight, which
// saves a GPU a transposing copy and its memory. It is no part of the public interface.
#pragma once

#include <sungpu/integrator.h>

// Tells the integrator that the Jacobian's callback looks at SUNGpuWork::result_rows. If that is
// not null, entry k of an item belongs in results[result_rows[item] * entries + k].
extern "C" {
int SUNGpuIntegrator_OfferResultRows(SUNGpuIntegrator g);
}
