// Plans the next arcs of eight bullets at a time.
#include "base/wide/wide.h"
#include "bullets/steering.h"

/// Below this a vector has no direction. It is well below a creep.
#define SHORTEST 1e-13f

/// Speeds half way along eight arcs and at their ends, and the arcs' lengths.
typedef struct speeds {
    wide first, middle, last, distance;
} speeds;

/// Headings, likewise.
typedef struct headings {
    wide3 first, middle, last;
} headings;

BW_INLINE wide3 load(float *const columns[3], uint32_t i) {
    return wide3_load(columns[0] + i, columns[1] + i, columns[2] + i);
}

BW_INLINE void store(uint32_t lanes, float *const columns[3], uint32_t i, wide3 v) {
    if (lanes == 0xFFu) {
        wide3_store(columns[0] + i, columns[1] + i, columns[2] + i, v);
    } else {
        wide3_store_where(widei_from_byte(lanes), columns[0] + i, columns[1] + i, columns[2] + i,
                          v);
    }
}

/// The speed half way, for a `part` of 0, or at the end. Thrust stops at its limit; drag does not.
BW_INLINE wide speed_at(const bw_arc_rule *rule, int part, wide first, wide thrust) {
    const bw_steering *const steering = &rule->type->def.steering;
    const wide coasting = wide_mul(first, wide_set(rule->decay[part]));
    const wide driven = wide_add_scaled(coasting, thrust, wide_set(rule->distance[part]));
    return steering->thrust >= 0.0f
               ? wide_max(coasting, wide_min(driven, wide_set(steering->max_speed)))
               : wide_min(coasting, wide_max(driven, wide_set(steering->min_speed)));
}

BW_INLINE wide simpson(const speeds *s) {
    return wide_add_scaled(wide_add(s->first, s->last), s->middle, wide_set(4.0f));
}

BW_INLINE speeds drive(const bw_arc_rule *rule, wide first, wide thrust) {
    const bw_bullet_def *const def = &rule->type->def;
    const wide seconds = wide_set(rule->seconds);
    speeds s = {first, speed_at(rule, 0, first, thrust), speed_at(rule, 1, first, thrust),
                wide_mul(first, wide_set(rule->distance[1]))};
    if (def->steering.thrust == 0.0f) {
        return s;
    }
    if (def->drag == 0.0f) {
        const wide gain = wide_sub(s.last, first);
        const wide burn = wide_min(wide_div(gain, wide_set(def->steering.thrust)), seconds);
        s.distance =
            wide_add_scaled(wide_mul(s.last, seconds), wide_mul(gain, burn), wide_set(-0.5f));
        return s;
    }
    // The closed form holds unless a limit is reached.
    const wide driven = wide_add_scaled(wide_mul(first, wide_set(rule->decay[1])), thrust,
                                        wide_set(rule->distance[1]));
    s.distance = wide_select(widei_equal(wide_to_bits(driven), wide_to_bits(s.last)),
                             wide_add_scaled(s.distance, thrust, wide_set(rule->fall)),
                             wide_mul(simpson(&s), wide_set(rule->seconds / 6.0f)));
    return s;
}

BW_INLINE headings turn(const bw_arc_rule *rule, wide3 heading) {
    if (rule->type->def.steering.turn == 0.0f) {
        return (headings){heading, heading, heading};
    }
    const wide3 up = wide3_set(rule->up);
    const wide3 rise = wide3_scale(up, wide3_dot(heading, up));
    const wide3 level = wide3_sub(heading, rise);
    const wide3 side = wide3_cross(up, heading);
    wide3 turned[2];
    for (int i = 0; i < 2; i++) {
        turned[i] = wide3_add_scaled(wide3_add_scaled(rise, level, wide_set(rule->turn_cos[i])),
                                     side, wide_set(rule->turn_sin[i]));
    }
    return (headings){heading, turned[0], turned[1]};
}

/// Turns toward goals at `offset`, in the direction `wanted`.
BW_INLINE headings home(const bw_arc_rule *rule, wide3 heading, wide speed, wide3 offset,
                        wide3 wanted, wide reach) {
    const wide along = wide3_dot(heading, wanted);
    const wide3 across = wide3_add_scaled(wanted, heading, wide_negate(along));
    // With the goal dead astern any way round will do, and a level turn suits a flat game.
    wide3 level = heading;
    if (widei_signs(wide_less(wide_set(2e-10f), wide3_dot(across, across))) != 0xFFu) {
        level = wide3_unit_or(wide3_cross(wide3_set(rule->up), heading), 1e-3f,
                              wide3_set(rule->forward));
    }
    const wide3 side = wide3_unit_or(across, 1e-5f, level);
    const wide3 farthest = wide3_add_scaled(wide3_scale(heading, wide_set(rule->homing_cos)), side,
                                            wide_set(rule->homing_sin));
    wide3 last = wide3_select(wide_less(along, wide_set(rule->homing_cos)), farthest, wanted);

    // A goal inside the turning circle would be circled for ever. Flying on takes it outside.
    const wide radius = wide_mul(speed, wide_set(1.0f / rule->type->def.steering.homing));
    const wide3 from_center = wide3_add_scaled(offset, side, wide_negate(radius));
    const wide inner =
        wide_max(wide_sub(wide_mul(radius, wide_set(0.9999f)), reach), wide_set(0.0f));
    const widei is_inside = wide_less(wide3_dot(from_center, from_center), wide_mul(inner, inner));
    last = wide3_select(is_inside, heading, last);
    return (headings){heading, wide3_unit_or(wide3_add(heading, last), SHORTEST, heading), last};
}

/// Eight new arcs.
typedef struct planned {
    wide3 travel, velocity;
} planned;

BW_INLINE planned steer(const bw_arc_rule *rule, const bw_goals *goals, uint32_t i, wide3 position,
                        wide3 velocity) {
    const bw_steering *const steering = &rule->type->def.steering;
    const wide zero = wide_set(0.0f);
    const wide length = wide_sqrt(wide3_dot(velocity, velocity));
    const widei has_heading = wide_less(wide_set(SHORTEST), length);
    const widei moves = wide_less(wide_set(2 * BW_CREEP), length);
    const wide speed = wide_select(moves, length, zero);
    const wide inverse = wide_div(wide_set(1.0f), wide_max(length, wide_set(SHORTEST)));
    wide3 heading =
        wide3_select(has_heading, wide3_scale(velocity, inverse), wide3_set(rule->forward));
    headings h = turn(rule, heading);
    widei waits = widei_set(0);
    if (steering->homing > 0.0f) {
        const uint32_t homes = goals != NULL ? bw_lanes_at(goals->mask, i) : 0;
        const widei has_goal = widei_from_byte(homes);
        if (homes != 0) {
            const bw_points *const at = &goals->points;
            const wide3 offset = wide3_sub(wide3_load(at->x + i, at->y + i, at->z + i), position);
            const wide3 wanted = wide3_unit_or(offset, SHORTEST, heading);
            heading = wide3_select(has_heading, heading, wanted);
            const headings toward =
                home(rule, heading, speed, offset, wanted, wide_load(at->turns + i));
            h = (headings){wide3_select(has_goal, heading, h.first),
                           wide3_select(has_goal, toward.middle, h.middle),
                           wide3_select(has_goal, toward.last, h.last)};
        }
        // At rest with no goal, a pickup waits for one, and so does whatever never had a heading.
        const bool is_pickup = steering->homing_range < (float)BW_MAX_MAGNITUDE;
        waits = widei_not(widei_or(has_goal, is_pickup ? moves : has_heading));
    }
    const speeds s = drive(rule, speed, wide_select(waits, zero, wide_set(steering->thrust)));

    // Simpson's rule gives the direction of travel, and one Newton step keeps the heading a unit.
    const wide3 sum =
        wide3_add_scaled(wide3_add_scaled(wide3_scale(h.first, s.first), h.last, s.last), h.middle,
                         wide_mul(s.middle, wide_set(4.0f)));
    const wide share = wide_div(s.distance, wide_max(simpson(&s), wide_set(SHORTEST)));
    const wide unit = wide_add_scaled(wide_set(1.5f), wide3_dot(h.last, h.last), wide_set(-0.5f));
    const wide3 last = wide3_scale(h.last, wide_mul(wide_max(s.last, wide_set(BW_CREEP)), unit));
    return (planned){wide3_scale(sum, share), wide3_select(waits, velocity, last)};
}

/// Drag and acceleration alone, which have a closed form.
BW_INLINE planned coast(const bw_arc_rule *rule, wide3 velocity) {
    const wide3 pull = wide3_set(rule->type->def.acceleration);
    const wide distance = wide_set(rule->distance[1]);
    const wide square = wide3_dot(velocity, velocity);
    // It slows to a creep and no further, which keeps its heading.
    wide decay = wide_set(rule->decay[1]);
    if (widei_signs(wide_less(wide_set(4 * BW_CREEP * BW_CREEP),
                              wide_mul(square, wide_mul(decay, decay)))) != 0xFFu) {
        decay =
            wide_max(decay, wide_div(wide_set(BW_CREEP),
                                     wide_sqrt(wide_max(square, wide_set(BW_CREEP * BW_CREEP)))));
    }
    const wide3 left = wide3_scale(velocity, decay);
    return (planned){wide3_add_scaled(wide3_scale(velocity, distance), pull, wide_set(rule->fall)),
                     wide3_add_scaled(left, pull, distance)};
}

/// Zeroes what would go on to decay into a slow denormal.
BW_INLINE wide snap(wide value) {
    return wide_select(wide_less(wide_abs(value), wide_set(1e-18f)), wide_set(0.0f), value);
}

BW_INLINE planned plan(const bw_arc_rule *rule, const bw_goals *goals, uint32_t i, wide3 position,
                       wide3 velocity) {
    if (!rule->type->steers) {
        return coast(rule, velocity);
    }
    // Half of the acceleration acts before the steering and half after it, which is of second
    // order.
    const wide3 kick =
        wide3_scale(wide3_set(rule->type->def.acceleration), wide_set(0.5f * rule->seconds));
    const planned arc = steer(rule, goals, i, position, wide3_add(velocity, kick));
    return (planned){arc.travel, wide3_add(arc.velocity, kick)};
}

void BW_KERNEL(bw_arcs_plan)(const bw_arc_rule *rule, const bw_goals *goals, uint32_t count,
                             const uint32_t *mask, bw_arcs *arcs) {
    for (uint32_t i = 0; i < count; i += BW_LANES) {
        const uint32_t lanes = bw_lanes_at(mask, i);
        if (lanes == 0) {
            continue;
        }
        const widei where = widei_from_byte(lanes);
        const wide3 position = wide3_add(load(arcs->position, i), load(arcs->travel, i));
        const wide3 velocity = load(arcs->end_velocity, i);
        const planned arc = plan(rule, goals, i, position, velocity);
        store(lanes, arcs->position, i, position);
        store(lanes, arcs->velocity, i, velocity);
        store(lanes, arcs->travel, i, arc.travel);
        store(lanes, arcs->end_velocity, i,
              (wide3){snap(arc.velocity.x), snap(arc.velocity.y), snap(arc.velocity.z)});

        float flown[BW_LANES];
        const wide length = wide_load(arcs->length + i);
        wide_store(flown, wide_select(where, length, wide_set(0.0f)));
        wide_store(arcs->length + i, wide_select(where, wide_set(rule->length), length));
        for (uint32_t lane = 0; lane < BW_LANES; lane++) {
            arcs->anchor[i + lane] += (double)flown[lane];
        }
    }
}

bool BW_KERNEL(bw_arcs_find_ended)(const bw_arcs *arcs, uint32_t count, const uint32_t *mask,
                                   bw_ticks moment, uint32_t *due) {
    uint32_t any = 0;
    for (uint32_t word = 0; word * 32 < count; word++) {
        uint32_t bits = 0;
        for (uint32_t lane = 0; lane < 32 && mask[word] != 0; lane += BW_LANES) {
            const uint32_t i = word * 32 + lane;
            const wide elapsed = wide_elapsed((double)moment, arcs->anchor + i, 1.0);
            bits |= widei_signs(wide_less(wide_load(arcs->length + i), elapsed)) << lane;
        }
        due[word] = bits & mask[word];
        any |= due[word];
    }
    return any != 0;
}

float BW_KERNEL(bw_arcs_top_speed)(const bw_arcs *arcs, uint32_t count, const uint32_t *mask) {
    wide top = wide_set(0.0f);
    for (uint32_t i = 0; i < count; i += BW_LANES) {
        const wide3 first = load(arcs->velocity, i);
        const wide3 last = load(arcs->end_velocity, i);
        const wide faster = wide_max(wide3_dot(first, first), wide3_dot(last, last));
        top = wide_select(widei_from_byte(bw_lanes_at(mask, i)), wide_max(faster, top), top);
    }
    float lanes[BW_LANES];
    wide_store(lanes, top);
    float square = 0.0f;
    for (uint32_t lane = 0; lane < BW_LANES; lane++) {
        square = lanes[lane] > square ? lanes[lane] : square;
    }
    return sqrtf(square);
}
