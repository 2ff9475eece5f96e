// Steps a world ahead for a forecast, and puts it back. All arguments have been checked.
#ifndef BW_STEP_FORECAST_REHEARSAL_H
#define BW_STEP_FORECAST_REHEARSAL_H

#include "world/world.h"

uint64_t bw_rehearsal_size(bw_world *world);

size_t bw_rehearse_touches(bw_world *world, const bw_forecast_def *def, const bw_filter *filter,
                           const bw_forecast_shape *shape, bw_forecast_touch *touches,
                           size_t capacity);

/// For a version of a type.
size_t bw_rehearse_shot(bw_world *world, const bw_forecast_def *def, uint32_t type,
                        const bw_shot *shot, bw_path_point *points, size_t capacity);

#endif
