// The kernels.
#ifndef BW_GPU_PROGRAMS_H
#define BW_GPU_PROGRAMS_H

#include "gpu/device.h"

/// Compiles every kernel.
bool bw_programs_add(bw_device *device, bw_errors *errors);

#endif
