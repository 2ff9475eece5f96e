// A file's parameters at values that a user has chosen with sliders.
#ifndef BW_PREVIEW_PARAMETERS_H
#define BW_PREVIEW_PARAMETERS_H

#include <bulletweave/file.h>

typedef struct slider_range {
    double low, high;
} slider_range;

/// A range that suits a parameter whose value in the file is `value`.
slider_range parameter_range(double value);

/// Installs a file, then sets its parameters to `values`, in the order of BW_FILE_PARAMETERS.
bw_result install_with_parameters(const bw_file *file, bw_world *world, const double *values,
                                  bw_file_error *error);

#endif
