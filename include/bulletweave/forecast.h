// Foresight: which bullets will touch a shape, and where a shot would go.
//
// A forecast steps the world ahead and then puts it back, so it finds just what stepping would, and
// changes nothing: no state, id, event or counter. Targets make the moves that they have been
// given, over the whole first step however soon the forecast ends, and then stand still. The `cast`
// hook is asked as usual; the `impact` hook and interrupts are not called. Forecasts are refused
// within a step, and while a GPU is attached.
#ifndef BULLETWEAVE_FORECAST_H
#define BULLETWEAVE_FORECAST_H

#include <bulletweave/base.h>
#include <bulletweave/bullets.h>
#include <bulletweave/queries.h>

BW_BEGIN_DECLS

/// The most seconds that a forecast looks ahead.
#define BW_MAX_FORECAST 60.0

/// How far a forecast looks, and what it works in.
typedef struct bw_forecast_def {
    void *memory; ///< Of at least bw_forecast_memory_size bytes, at any alignment.
    size_t memory_size;
    double seconds; ///< Of the world's time. Default 1.
    /// The length of its steps, from 0.001 up. With your own, it follows even a chaotic path to the
    /// bit. Default 0: one step like the last, and then long ones, which is quicker.
    double step;
    uint32_t reserved[8];
} bw_forecast_def;

/// What bullets may touch. It stops none.
typedef struct bw_forecast_shape {
    bw_shape shape; ///< Any that a target can have. Default none, which is a point.
    bw_transform transform;
    bw_vec3 velocity; ///< At which it moves on from there.
    uint32_t reserved[6];
} bw_forecast_shape;

/// A bullet as it first touches that shape.
typedef struct bw_forecast_touch {
    bw_bullet_id bullet;
    bw_bullet_type_id type; ///< That it has by then.
    uint64_t user_data;
    bw_vec3 position; ///< Its centre.
    bw_vec3 velocity;
    bw_vec3 point; ///< On the shape.
    float time;    ///< From now.
    uint32_t reserved[4];
} bw_forecast_touch;

/// A corner of a shot's path, which is straight from each to the next.
typedef struct bw_path_point {
    bw_target_id target; ///< What the shot hits here, or null. Each hit has a point of its own.
    bw_part_id part;
    bw_vec3 position; ///< Its centre.
    bw_vec3 velocity; ///< With which it goes on, or ends.
    bw_vec3 normal;   ///< Out of what it hits.
    float time;       ///< From now. It is negative within the shot's `age`.
    /// It has wrapped round, or been pushed out of a wall, so no line leads from the point before.
    bw_bool jumped;
    uint32_t reserved[5];
} bw_path_point;

/// The bytes that a forecast needs now. That follows what is alive. Zero if refused.
BW_API size_t bw_forecast_memory_size(bw_world *world);

/// A forecast of one second, in `memory`.
BW_API bw_forecast_def bw_forecast_def_default(void *memory, size_t memory_size);

/// `shape`, standing still at `position`.
BW_API bw_forecast_shape bw_forecast_shape_default(bw_shape shape, bw_vec3 position);

/// Of the bullets that `filter` picks now, finds those that will touch `shape`. Writes up to
/// `capacity` of them, the earliest first, and returns how many there are; 0 if refused. All else
/// plays on meanwhile, so a wall that another bullet breaks stops no more of them.
BW_API size_t bw_bullets_forecast(bw_world *world, const bw_forecast_def *def,
                                  const bw_filter *filter, const bw_forecast_shape *shape,
                                  bw_forecast_touch *touches, size_t capacity);

/// Finds the path that a shot would take if it were fired now, and no other bullet, emitter or beam
/// were there. Writes up to `capacity` of its points, from the muzzle to where it dies or the time
/// is up, and returns how many there are; 0 if refused. A shot with an `age` leaves the muzzle that
/// long ago, and `seconds` still counts from now.
BW_API size_t bw_shot_forecast(bw_world *world, const bw_forecast_def *def, bw_bullet_type_id type,
                               const bw_shot *shot, bw_path_point *points, size_t capacity);

BW_END_DECLS

#endif
