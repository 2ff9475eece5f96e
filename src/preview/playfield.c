// Where a player may go. Moves feed the simulation, so they use its exact maths and not cglm.
#include "playfield.h"

#include "base/maths.h"
#include "bounds.h"

#include <float.h>

/// Drops the rounding errors of a direction, so that a plane along the axes is followed exactly.
static bw_vec3 tidied(vec3s direction) {
    for (size_t i = 0; i < 3; i++) {
        direction.raw[i] = roundf(direction.raw[i] * 1e5F) / 1e5F;
    }
    return bw_from_cglm(direction);
}

playfield playfield_of(const bw_world_def *world, const framing *view) {
    const float far = (float)BW_MAX_MAGNITUDE;
    const bw_vec3 normal = tidied(view->distance > 0.0F ? view->pole : framing_axes(view).back);
    if (!world->has_bounds) {
        return (playfield){{-far, -far, -far}, {far, far, far}, normal};
    }
    const bool is_flat = bounds_are_2d(world) || world->bounds_min.z == world->bounds_max.z;
    return (playfield){world->bounds_min, world->bounds_max, is_flat ? normal : (bw_vec3){0}};
}

playfield playfield_in_view(const bw_world_def *world, const framing *view) {
    playfield field = playfield_of(world, view);
    if (!world->has_bounds) {
        field.low = bw_from_cglm(glms_vec3_subs(view->center, view->radius));
        field.high = bw_from_cglm(glms_vec3_adds(view->center, view->radius));
    }
    return field;
}

float playfield_widening(const playfield *field, const framing *view) {
    const vec3s normal = bw_to_cglm(field->normal);
    float widening = 1.0F;
    for (int i = 0; i < 2; i++) {
        vec3s corner = bw_to_cglm(i ? field->high : field->low);
        for (size_t axis = 0; axis < 3; axis++) {
            corner.raw[axis] =
                fabsf(normal.raw[axis]) == 1.0F ? view->center.raw[axis] : corner.raw[axis];
        }
        widening = fmaxf(widening, framing_widening_for(view, bw_from_cglm(corner), 0.0F));
    }
    return widening;
}

bw_vec3 playfield_clamp(const playfield *field, bw_vec3 point) {
    return (bw_vec3){fminf(fmaxf(point.x, field->low.x), field->high.x),
                     fminf(fmaxf(point.y, field->low.y), field->high.y),
                     fminf(fmaxf(point.z, field->low.z), field->high.z)};
}

bw_vec3 playfield_move(const playfield *field, bw_vec3 from, bw_vec3 goal, double reach) {
    const bw_vec start = bw_vec_from(from);
    const bw_vec way = bw_reject(bw_sub(bw_vec_from(goal), start), bw_vec_from(field->normal));
    const double length = bw_length(way);
    // Rounding the result to floats must not carry the player faster than it may go.
    reach = bw_max(reach - (double)FLT_EPSILON * (bw_largest(start) + reach), 0.0);
    const bw_vec end = bw_add_scaled(start, way, length > reach ? reach / length : 1.0);

    // A player that starts outside the box may only come nearer to it.
    const playfield widened = {.low = bw_vec3_from(bw_vec_min(bw_vec_from(field->low), start)),
                               .high = bw_vec3_from(bw_vec_max(bw_vec_from(field->high), start))};
    return playfield_clamp(&widened, bw_vec3_from(end));
}
