// Named parameters, and the numbers that vary with them, with the volley and by chance.
#ifndef BW_ATTACKS_LAYERS_VARIATION_H
#define BW_ATTACKS_LAYERS_VARIATION_H

#include "base/names.h"

#include <bulletweave/definitions.h>

typedef struct bw_parameters {
    bw_names names;
    uint32_t generations[BW_MAX_PARAMETERS];
    uint32_t last_generation;
    double values[BW_MAX_PARAMETERS];
} bw_parameters;

/// Checks that the id which the host passed as `name` is a parameter's.
bool bw_check_parameter(const bw_parameters *parameters, bw_errors *errors, const char *name,
                        bw_parameter_id id);

/// Checks a variation, whose field must be among the bits of `fields`.
bool bw_check_variation(const bw_parameters *parameters, bw_errors *errors,
                        const bw_variation *variation, uint32_t fields);

/// What a variation adds, for a `draw` from -1 to 1.
double bw_variation_value(const bw_parameters *parameters, const bw_variation *variation,
                          uint32_t volley, double draw);

/// A count after variation: the nearest whole number from 1 to `most`.
uint32_t bw_varied_count(double count, uint32_t most);

#endif
