// What eight bullets feel of the fields, and for how long that stays so.
#ifndef BW_BULLETS_FIELDS_WIDE_H
#define BW_BULLETS_FIELDS_WIDE_H

#include "bullets/arcs_wide.h"
#include "bullets/fields.h"

#define BW_ENDLESS 1e30f

/// Bullets at the start of new arcs.
typedef struct wide_swimmers {
    wide3 position, velocity;
    wide fraction; ///< Of the step.
    widei teams;
    float per_second; ///< 1 over the seconds of the step, or 0 between steps.
    float beat;       ///< The seconds for which a force may be taken as constant.
    float gain;       ///< The most that the bullets speed up by themselves in a second.
    const wide *pace; ///< At which they were found to go, if they feel the fields a second time.
} wide_swimmers;

typedef struct wide_surroundings {
    wide3 acceleration;
    wide drag, pace;
    wide seconds; ///< Of the bullets' own time, up to the next boundary that they cross.
    /// The world's ticks until a field that moves has passed them, as they go at their pace.
    wide paced_ticks;
    widei is_near;  ///< The rest are outside every field...
    wide clearance; ///< ...and at least so far from any.
    wide margin;    ///< The least way to a boundary, from either side; or 0 under a pull.
} wide_surroundings;

/// The times at which lines enter and leave a shape. If they miss, `enter` is not below `leave`.
typedef struct wide_stay {
    wide enter, leave;
} wide_stay;

/// How far points in a field's frame are outside it, or less. It is exact, and negative, inside.
BW_INLINE wide wide_field_distance(const bw_field_item *field, wide3 p) {
    if (field->kind == BW_SHAPE_SPHERE) {
        return wide_sub(wide_sqrt(wide3_dot(p, p)), wide_set(field->half.x));
    }
    return wide_max(wide_sub(wide_abs(p.x), wide_set(field->half.x)),
                    wide_max(wide_sub(wide_abs(p.y), wide_set(field->half.y)),
                             wide_sub(wide_abs(p.z), wide_set(field->half.z))));
}

BW_INLINE wide_stay wide_stay_in_slab(wide_stay stay, wide at, wide speed, float half) {
    const wide tiny = wide_set(1e-18f);
    const wide inverse =
        wide_div(wide_set(1.0f), wide_select(wide_less(wide_abs(speed), tiny), tiny, speed));
    // The slab is a little thicker, so that a bullet in a flat game is inside a flat box.
    const wide thick = wide_set(half * 1.0000002f + 1e-9f);
    const wide a = wide_mul(wide_sub(thick, at), inverse);
    const wide b = wide_mul(wide_sub(wide_negate(thick), at), inverse);
    return (wide_stay){wide_max(stay.enter, wide_min(a, b)), wide_min(stay.leave, wide_max(a, b))};
}

BW_INLINE wide_stay wide_stay_in(const bw_field_item *field, wide3 p, wide3 v) {
    wide_stay stay = {wide_set(-BW_ENDLESS), wide_set(BW_ENDLESS)};
    if (field->kind != BW_SHAPE_SPHERE) {
        stay = wide_stay_in_slab(stay, p.x, v.x, field->half.x);
        stay = wide_stay_in_slab(stay, p.y, v.y, field->half.y);
        return wide_stay_in_slab(stay, p.z, v.z, field->half.z);
    }
    const wide inverse = wide_div(wide_set(1.0f), wide_max(wide3_dot(v, v), wide_set(1e-18f)));
    const wide middle = wide_negate(wide_mul(wide3_dot(p, v), inverse));
    const wide3 nearest = wide3_add_scaled(p, v, middle);
    const wide depth =
        wide_sub(wide_set(field->half.x * field->half.x), wide3_dot(nearest, nearest));
    const wide half = wide_sqrt(wide_mul(wide_max(depth, wide_set(0.0f)), inverse));
    return (wide_stay){wide_sub(middle, half), wide_add(middle, half)};
}

/// The rotation from the world to a box's frame at fractions of the step.
BW_INLINE wide_quat wide_field_unturn(const bw_field_item *field, wide fraction) {
    const bw_quat a = field->from.rotation;
    const bw_quat b = field->to.rotation;
    const wide_quat first = wide_quat_set((bw_quat){a.x, a.y, a.z, -a.w});
    if (bw_quat_equal(a, b)) {
        return first;
    }
    const float side = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0.0f ? -1.0f : 1.0f;
    const wide rest = wide_sub(wide_set(1.0f), fraction);
    const wide share = wide_mul(fraction, wide_set(side));
    const wide3 v =
        wide3_add_scaled(wide3_scale(first.v, rest), wide3_set((bw_vec3){b.x, b.y, b.z}), share);
    const wide w = wide_add_scaled(wide_mul(first.w, rest), wide_set(-b.w), share);
    const wide unit = wide_div(wide_set(1.0f), wide_sqrt(wide_add_scaled(wide3_dot(v, v), w, w)));
    return (wide_quat){wide3_scale(v, unit), wide_mul(w, unit)};
}

BW_INLINE bool bw_field_is_turned(const bw_field_item *field) {
    return field->kind == BW_SHAPE_BOX &&
           (!bw_quat_equal(field->from.rotation, field->to.rotation) ||
            !bw_quat_equal(field->from.rotation, (bw_quat){0.0f, 0.0f, 0.0f, 1.0f}));
}

BW_INLINE widei wide_field_takes(const bw_field_item *field, widei teams) {
    const widei all = widei_set(~0u);
    return widei_and(field->team == 0 ? all : widei_equal(teams, widei_set(field->team)),
                     field->except_team == 0
                         ? all
                         : widei_not(widei_equal(teams, widei_set(field->except_team))));
}

/// Adds a field's forces to the lanes that are inside it. `ahead` leads from its centre to where
/// they are half way through a beat, which makes an orbit keep its energy.
BW_INLINE void wide_feel_forces(const bw_field_item *field, widei inside, wide3 ahead,
                                wide_surroundings *s) {
    wide3 acceleration = wide3_set(field->acceleration);
    if (field->pull != 0.0f) {
        const wide distance = wide_max(wide_sqrt(wide3_dot(ahead, ahead)), wide_set(BW_SHORTEST));
        acceleration =
            wide3_add_scaled(acceleration, ahead, wide_div(wide_set(-field->pull), distance));
        s->margin = wide_where(widei_not(inside), s->margin);
    }
    s->acceleration =
        wide3_select(inside, wide3_add(s->acceleration, acceleration), s->acceleration);
    s->drag = wide_select(inside, wide_add(s->drag, wide_set(field->drag)), s->drag);
    const wide pace = wide_min(wide_mul(s->pace, wide_set(field->time_scale)),
                               wide_set((float)BW_MAX_TIME_SCALE));
    s->pace = wide_select(inside, pace, s->pace);
}

/// The velocity in a turned box's frame of points at `offset` from its centre, as the box turns on.
BW_INLINE wide3 wide_field_drift(const bw_field_item *field, const wide_swimmers *w, wide3 offset,
                                 wide3 velocity) {
    const wide_quat now = wide_field_unturn(field, w->fraction);
    const float seconds = 0.25f * w->beat;
    if (bw_quat_equal(field->from.rotation, field->to.rotation) ||
        seconds * w->per_second == 0.0f) {
        return wide3_rotate(now, velocity);
    }
    const wide_quat soon =
        wide_field_unturn(field, wide_add(w->fraction, wide_set(seconds * w->per_second)));
    return wide3_add_scaled(wide3_rotate(soon, velocity),
                            wide3_sub(wide3_rotate(soon, offset), wide3_rotate(now, offset)),
                            wide_set(1.0f / seconds));
}

/// How lines pass a field. One that an arc has brought to the boundary counts as on the side that
/// it goes to.
typedef struct wide_passing {
    widei is_inside, has_left;
    wide seconds; ///< To the next boundary; endless if there is none.
} wide_passing;

/// `skin` is the least way that moves a bullet at all.
BW_INLINE wide_passing wide_pass(const bw_field_item *field, wide3 local, wide3 drift, wide skin,
                                 float beat) {
    const wide soon = wide_min(
        wide_div(skin, wide_max(wide3_largest(drift), wide_set(BW_SHORTEST))), wide_set(beat));
    const wide_stay stay = wide_stay_in(field, local, drift);
    const widei has_entered = wide_less_equal(stay.enter, soon);
    const widei meets = wide_less(wide_max(stay.enter, soon), stay.leave);
    return (wide_passing){
        widei_and(meets, has_entered),
        widei_and(wide_less(stay.enter, stay.leave), widei_not(meets)),
        wide_select(meets, wide_select(has_entered, stay.leave, stay.enter), wide_set(BW_ENDLESS))};
}

/// Fields move by the world's time, and bullets by their own. This corrects which lanes are
/// `inside` a field by how they pass it at their pace. One that the two clocks put on different
/// sides rides on the boundary, and would cross it ever more often; so it keeps its side for 1/960
/// s.
BW_INLINE widei wide_keep_pace(const wide_swimmers *w, widei lanes, widei inside,
                               wide_passing paced, wide_surroundings *s) {
    lanes = widei_and(lanes,
                      widei_not(widei_equal(wide_to_bits(*w->pace), wide_to_bits(wide_set(1.0f)))));
    const widei flips = widei_and(lanes, widei_or(widei_and(inside, paced.has_left),
                                                  widei_and(widei_not(inside), paced.is_inside)));
    const wide seconds = wide_select(flips, wide_set(w->beat / 16), paced.seconds);
    s->paced_ticks = wide_select(
        widei_and(lanes, wide_less(seconds, wide_set(w->beat))),
        wide_min(s->paced_ticks, wide_mul(seconds, wide_set(BW_FLOAT_TICKS))), s->paced_ticks);
    return widei_xor(inside, flips);
}

/// Bullets as a field sees them, which may be moving.
typedef struct wide_sighting {
    wide3 offset, velocity; ///< From its centre, in the world's axes.
    wide3 local;            ///< The offset in its own.
} wide_sighting;

BW_INLINE wide_sighting wide_sight(const bw_field_item *field, const wide_swimmers *w) {
    wide3 offset = wide3_sub(w->position, wide3_set(field->from.position));
    wide3 velocity = w->velocity;
    if (!bw_vec3_equal(field->from.position, field->to.position)) {
        const wide3 move =
            wide3_sub(wide3_set(field->from.position), wide3_set(field->to.position));
        offset = wide3_add_scaled(offset, move, w->fraction);
        velocity = wide3_add_scaled(velocity, move, wide_set(w->per_second));
    }
    return (wide_sighting){offset, velocity,
                           bw_field_is_turned(field)
                               ? wide3_rotate(wide_field_unturn(field, w->fraction), offset)
                               : offset};
}

/// As wide_field_distance, and endless for the bullets that a field does not take.
BW_INLINE wide wide_distance_to(const bw_field_item *field, const wide_swimmers *w) {
    const wide distance = wide_field_distance(field, wide_sight(field, w).local);
    return (field->team | field->except_team) != 0
               ? wide_select(wide_field_takes(field, w->teams), distance, wide_set(BW_ENDLESS))
               : distance;
}

/// For a field that some are within `reach` of, which is how far they can get in a beat.
BW_INLINE void wide_feel_field(const bw_field_item *field, const wide_swimmers *w, wide distance,
                               wide reach, wide skin, wide_surroundings *s) {
    const wide_sighting at = wide_sight(field, w);
    const bool is_turned = bw_field_is_turned(field);
    const widei is_near = wide_less(distance, reach);
    widei inside = wide_less(distance, wide_negate(reach));
    const widei at_boundary = widei_and(is_near, widei_not(inside));
    if (widei_signs(at_boundary) != 0) {
        const wide3 drift =
            is_turned ? wide_field_drift(field, w, at.offset, at.velocity) : at.velocity;
        const wide_passing own = wide_pass(field, at.local, drift, skin, w->beat);
        inside = widei_or(inside, widei_and(at_boundary, own.is_inside));
        s->seconds = wide_select(at_boundary, wide_min(s->seconds, own.seconds), s->seconds);
        if (w->pace != NULL && !bw_transform_equal(&field->from, &field->to)) {
            const wide3 paced =
                wide3_add(wide3_sub(at.velocity, w->velocity), wide3_scale(w->velocity, *w->pace));
            const wide3 seen = is_turned ? wide_field_drift(field, w, at.offset, paced) : paced;
            inside = wide_keep_pace(w, at_boundary, inside,
                                    wide_pass(field, at.local, seen, skin, w->beat), s);
        }
    }
    if (widei_signs(inside) != 0) {
        wide_feel_forces(field, inside,
                         wide3_add_scaled(at.offset, at.velocity, wide_set(0.5f * w->beat)), s);
    }
}

BW_INLINE wide_surroundings wide_feel_all(const bw_forces *forces, const wide_swimmers *w,
                                          wide speed) {
    const wide zero = wide_set(0.0f);
    const wide endless = wide_set(BW_ENDLESS);
    const wide skin =
        wide_mul(wide_add(wide3_largest(w->position), wide_set(2.0f)), wide_set(1e-6f));
    const float extra = forces->fields->top_speed + w->gain * w->beat;
    const wide reach = wide_add_scaled(skin, wide_add(speed, wide_set(extra)), wide_set(w->beat));
    wide_surroundings s = {.acceleration = {zero, zero, zero},
                           .drag = zero,
                           .pace = wide_set(1.0f),
                           .seconds = wide_set(w->beat),
                           .paced_ticks = endless,
                           .clearance = endless,
                           .margin = endless};
    // Which fields are near cannot be predicted, so they are all measured before any is felt.
    for (uint32_t first = 0; first < forces->count; first += 32) {
        const bw_field_item *const items = forces->fields->items;
        const uint16_t *const indices = forces->indices + first;
        wide distances[32];
        uint32_t near = 0;
        for (uint32_t i = 0; i < bw_min_u32(forces->count - first, 32); i++) {
            distances[i] = wide_distance_to(&items[indices[i]], w);
            s.clearance = wide_min(s.clearance, distances[i]);
            s.margin = wide_min(s.margin, wide_abs(distances[i]));
            near |= (widei_signs(wide_less(distances[i], reach)) != 0 ? 1u : 0u) << i;
        }
        for (; near != 0; near &= near - 1) {
            const uint32_t i = bw_lowest_bit(near);
            wide_feel_field(&items[indices[i]], w, distances[i], reach, skin, &s);
        }
    }
    s.is_near = wide_less(s.clearance, reach);
    return s;
}

/// The seconds until straight lines from outside the fields first enter one. None of those moves.
static inline wide wide_first_entry(const bw_forces *forces, const wide_swimmers *w) {
    wide first = wide_set(BW_ENDLESS);
    for (uint32_t i = 0; i < forces->count; i++) {
        const bw_field_item *const field = &forces->fields->items[forces->indices[i]];
        const wide_sighting at = wide_sight(field, w);
        const wide3 drift = bw_field_is_turned(field)
                                ? wide_field_drift(field, w, at.offset, at.velocity)
                                : at.velocity;
        const wide_stay stay = wide_stay_in(field, at.local, drift);
        const widei meets = widei_and(wide_less(wide_max(stay.enter, wide_set(0.0f)), stay.leave),
                                      wide_field_takes(field, w->teams));
        first = wide_select(meets, wide_min(first, stay.enter), first);
    }
    return first;
}

static inline wide_surroundings wide_feel_at_pace(const bw_forces *forces, wide_swimmers w,
                                                  wide speed, wide pace) {
    w.pace = &pace;
    return wide_feel_all(forces, &w, wide_mul(speed, wide_max(pace, wide_set(1.0f))));
}

BW_INLINE wide_surroundings wide_feel_fields(const bw_forces *forces, const wide_swimmers *w,
                                             wide speed) {
    const wide_surroundings s = wide_feel_all(forces, w, speed);
    return forces->pace > 0.0 && forces->fields->top_speed > 0.0f
               ? wide_feel_at_pace(forces, *w, speed, s.pace)
               : s;
}

#endif
