// A world's named parameters.
#ifndef BW_BASE_EXPRESSIONS_PARAMETERS_H
#define BW_BASE_EXPRESSIONS_PARAMETERS_H

#include "base/names.h"

#include <bulletweave/definitions.h>

typedef struct bw_parameters {
    bw_names names;
    uint32_t generations[BW_MAX_PARAMETERS];
    uint32_t last_generation;
    double values[BW_MAX_PARAMETERS];
} bw_parameters;

/// Checks that the id which the host passed as `name` is a parameter's.
static inline bool bw_check_parameter(const bw_parameters *parameters, bw_errors *errors,
                                      const char *name, bw_parameter_id id) {
    if (id.index < parameters->names.count && parameters->generations[id.index] == id.generation) {
        return true;
    }
    bw_refuse_id(errors, name, id.index, id.generation);
    return false;
}

#endif
