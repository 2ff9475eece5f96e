// The entry points of forecast.h.
#include "api/call.h"
#include "step/forecast/rehearsal.h"

#define SHORTEST_STEP 1e-3

bw_forecast_def bw_forecast_def_default(void *memory, size_t memory_size) {
    return (bw_forecast_def){.memory = memory, .memory_size = memory_size, .seconds = 1.0};
}

bw_forecast_shape bw_forecast_shape_default(bw_shape shape, bw_vec3 position) {
    return (bw_forecast_shape){.shape = shape,
                               .transform = bw_transform_at(position.x, position.y, position.z)};
}

static bool begin(bw_call *call, bw_world *world, const char *name) {
    return bw_call_begin(call, world, name, BW_CHANGES) &&
           bw_backend_allows(&world->backend, &world->errors, true, "forecasts");
}

size_t bw_forecast_memory_size(bw_world *world) {
    bw_call call;
    const uint64_t size = begin(&call, world, __func__) ? bw_rehearsal_size(world) : 0;
    (void)bw_call_end(&call, true);
    return size <= SIZE_MAX ? (size_t)size : 0;
}

static bool check_def(bw_world *world, const bw_forecast_def *def) {
    bw_errors *const errors = &world->errors;
    const bool good = bw_check_pointer(errors, "def", def) &&
                      bw_check_pointer(errors, "memory", def->memory) &&
                      bw_check_range(errors, "seconds", def->seconds, 0.0, BW_MAX_FORECAST) &&
                      (def->step == 0.0 ||
                       bw_check_range(errors, "step", def->step, SHORTEST_STEP, BW_MAX_FORECAST)) &&
                      bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved);
    const uint64_t size = good ? bw_rehearsal_size(world) : 0;
    if (good && size > def->memory_size) {
        bw_refuse(errors, BW_ERROR_CAPACITY, "memory_size is %.0f, but a forecast needs %.0f bytes",
                  (double)def->memory_size, (double)size);
        return false;
    }
    return good;
}

static bool check_shape(bw_world *world, const bw_forecast_shape *shape) {
    bw_errors *const errors = &world->errors;
    return bw_check_pointer(errors, "shape", shape) &&
           bw_check_shape(&world->meshes, errors, "shape", &shape->shape, BW_AS_TARGET) &&
           bw_check_transform(errors, "shape.transform", shape->transform) &&
           bw_check_vec3(errors, "shape.velocity", shape->velocity) &&
           bw_check_reserved(errors, "shape", shape->reserved, sizeof shape->reserved);
}

size_t bw_bullets_forecast(bw_world *world, const bw_forecast_def *def, const bw_filter *filter,
                           const bw_forecast_shape *shape, bw_forecast_touch *touches,
                           size_t capacity) {
    bw_call call;
    const bool good = begin(&call, world, __func__) && check_def(world, def) &&
                      bw_check_picking(world, filter) && check_shape(world, shape) &&
                      bw_check_array(&world->errors, "touches", touches, capacity);
    const size_t count =
        good ? bw_rehearse_touches(world, def, filter, shape, touches, capacity) : 0;
    (void)bw_call_end(&call, good);
    return count;
}

size_t bw_shot_forecast(bw_world *world, const bw_forecast_def *def, bw_bullet_type_id type,
                        const bw_shot *shot, bw_path_point *points, size_t capacity) {
    bw_call call;
    const uint32_t version =
        begin(&call, world, __func__) && check_def(world, def)
            ? bw_registry_require(&world->types, &world->errors, "type", BW_HANDLE(type))
            : BW_NONE;
    const bool good = version != BW_NONE && bw_check_pointer(&world->errors, "shot", shot) &&
                      bw_check_shot(world, shot) &&
                      bw_check_array(&world->errors, "points", points, capacity);
    const size_t count = good ? bw_rehearse_shot(world, def, version, shot, points, capacity) : 0;
    (void)bw_call_end(&call, good);
    return count;
}
