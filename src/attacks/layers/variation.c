// Checks and evaluates variations.
#include "attacks/layers/variation.h"

#include "base/maths.h"

bool bw_check_parameter(const bw_parameters *parameters, bw_errors *errors, const char *name,
                        bw_parameter_id id) {
    if (id.index < parameters->names.count && parameters->generations[id.index] == id.generation) {
        return true;
    }
    bw_refuse_id(errors, name, id.index, id.generation);
    return false;
}

bool bw_check_variation(const bw_parameters *parameters, bw_errors *errors,
                        const bw_variation *variation, uint32_t fields) {
    if (variation->field >= 32 || (fields >> variation->field & 1u) == 0) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "variation.field is %u, which cannot vary here",
                  variation->field);
        return false;
    }
    return bw_check_number(errors, "variation.per_volley", variation->per_volley) &&
           bw_check_size(errors, "variation.random", variation->random) &&
           bw_check_number(errors, "variation.per_parameter", variation->per_parameter) &&
           (variation->parameter.generation == 0 ||
            bw_check_parameter(parameters, errors, "variation.parameter", variation->parameter)) &&
           bw_check_reserved(errors, "variation", variation->reserved, sizeof variation->reserved);
}

double bw_variation_value(const bw_parameters *parameters, const bw_variation *variation,
                          uint32_t volley, double draw) {
    const uint32_t turn = variation->cycle > 0 ? volley % variation->cycle : volley;
    const double parameter =
        variation->parameter.generation != 0 ? parameters->values[variation->parameter.index] : 0.0;
    const double sum = variation->per_volley * turn + variation->per_parameter * parameter +
                       variation->random * draw;
    return bw_clamp(sum, -BW_MAX_MAGNITUDE, BW_MAX_MAGNITUDE);
}

uint32_t bw_varied_count(double count, uint32_t most) {
    return (uint32_t)(bw_clamp(count, 1.0, most) + 0.5);
}
