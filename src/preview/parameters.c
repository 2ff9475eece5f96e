// A file's parameters at values that a user has chosen with sliders.
#include "parameters.h"

#include <bulletweave/definitions.h>
#include <math.h>

slider_range parameter_range(double value) {
    const double size = fabs(value);
    // A fraction is likely a share, and a small whole number a level.
    const double high =
        size > 0.0 && size < 1.0 ? 1.0 : fmin(fmax(2.0 * size, 5.0), BW_MAX_MAGNITUDE);
    return (slider_range){value < 0.0 ? -high : 0.0, high};
}

bw_result install_with_parameters(const bw_file *file, bw_world *world, const double *values,
                                  bw_file_error *error) {
    const bw_result result = bw_file_install(file, world, error);
    for (size_t i = 0; result == BW_OK && i < bw_file_count(file, BW_FILE_PARAMETERS); i++) {
        const char *name = bw_file_name(file, BW_FILE_PARAMETERS, i);
        (void)bw_parameter_set(world, bw_parameter_find(world, name), values[i]);
    }
    return result;
}
