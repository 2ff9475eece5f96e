// The course of eight bullets along one arc, under forces that stay the same throughout it.
#ifndef BW_BULLETS_STEERING_WIDE_H
#define BW_BULLETS_STEERING_WIDE_H

#include "bullets/arcs_wide.h"
#include "bullets/steering.h"

/// Below half a turn, so that an arc has a direction half way.
#define WIDEST_HOMING 3.0f

/// As bw_decay.
typedef struct wide_decay {
    wide velocity, distance, fall;
} wide_decay;

/// What eight arcs are planned by. It is mostly the same for a whole block.
typedef struct arc_rule {
    const bw_type *type;
    bw_vec3 forward, up;
    wide seconds;
    wide3 acceleration;
    wide drag, turn;
    bool has_drag, turns; ///< In any lane. No lane's bits depend on these.

    wide_decay decay[2];   ///< Half way and at the end.
    wide_sincos turned[2]; ///< Likewise.
    wide_sincos homing;    ///< The most that it can turn toward a goal.
} arc_rule;

/// Changes of speed that are under way.
typedef struct wide_easing {
    uint32_t lanes; ///< Those that ease their speed or their heading.
    wide left;      ///< The seconds until `speed` is reached; 0 if it is not being eased.
    wide speed;
} wide_easing;

/// What eight bullets home on.
typedef struct wide_goals {
    uint32_t lanes; ///< Those that have a goal.
    wide3 point;
    wide reach;
} wide_goals;

/// Speeds half way along eight arcs and at their ends, and the arcs' lengths.
typedef struct speeds {
    wide first, middle, last, distance;
} speeds;

/// Headings, likewise.
typedef struct headings {
    wide3 first, middle, last;
} headings;

/// Eight new arcs.
typedef struct planned {
    wide3 travel, velocity;
} planned;

/// The series of (exp(-x) - 1 + x) / x^2, for x up to 1/2.
BW_INLINE wide fall_series(wide x) {
    static const float terms[] = {1.0f / 40320, -1.0f / 5040, 1.0f / 720, -1.0f / 120,
                                  1.0f / 24,    -1.0f / 6,    0.5f};
    wide sum = wide_set(-1.0f / 362880);
    for (size_t i = 0; i < BW_COUNT_OF(terms); i++) {
        sum = wide_add_scaled(wide_set(terms[i]), sum, x);
    }
    return sum;
}

/// As bw_decay_over.
static inline wide_decay decay_over(wide drag, wide seconds) {
    const wide one = wide_set(1.0f);
    const wide half = wide_set(0.5f);
    const wide x = wide_mul(drag, seconds);
    wide g = fall_series(wide_min(x, half));
    wide f = wide_sub(one, wide_mul(g, x));
    wide e = wide_sub(one, wide_mul(f, x));
    const widei is_large = wide_less(half, x);
    if (widei_signs(is_large) != 0) {
        const wide y = wide_mul(wide_min(x, wide_set(32.0f)), wide_set(1.0f / 64));
        wide power = wide_sub(one, wide_mul(y, wide_sub(one, wide_mul(fall_series(y), y))));
        for (int i = 0; i < 6; i++) {
            power = wide_mul(power, power);
        }
        const wide inverse = wide_div(one, wide_max(x, half));
        e = wide_select(is_large, power, e);
        f = wide_select(is_large, wide_mul(wide_sub(one, power), inverse), f);
        g = wide_select(is_large, wide_mul(wide_sub(one, f), inverse), g);
    }
    return (wide_decay){e, wide_mul(seconds, f), wide_mul(wide_mul(seconds, seconds), g)};
}

/// Works out the rest of a rule from its seconds and its forces.
BW_INLINE void rule_complete(arc_rule *rule) {
    const wide zero = wide_set(0.0f);
    const wide half = wide_set(0.5f);
    rule->has_drag = widei_signs(wide_less(zero, rule->drag)) != 0;
    rule->turns = widei_signs(wide_less(zero, wide_abs(rule->turn))) != 0;
    for (int i = 0; i < 2; i++) {
        const wide t = i == 0 ? wide_mul(rule->seconds, half) : rule->seconds;
        rule->decay[i] = rule->has_drag
                             ? decay_over(rule->drag, t)
                             : (wide_decay){wide_set(1.0f), t, wide_mul(wide_mul(t, t), half)};
        if (rule->turns) {
            const wide turns = wide_mul(wide_mul(rule->turn, t), wide_set((float)(1.0 / BW_TAU)));
            rule->turned[i] = wide_sincos_of(wide_clamp(turns, wide_set(-1e5f), wide_set(1e5f)));
        }
    }
    const float homing = rule->type->def.steering.homing;
    if (homing > 0.0f) {
        const wide most =
            wide_min(wide_mul(rule->seconds, wide_set(homing)), wide_set(WIDEST_HOMING));
        rule->homing = wide_sincos_of(wide_mul(most, wide_set((float)(1.0 / BW_TAU))));
    }
}

/// The rule of a type alone, for arcs of `length` ticks.
static inline arc_rule rule_of(const bw_arc_plan *plan, float length) {
    const bw_bullet_def *const def = &plan->type->def;
    arc_rule rule = {.type = plan->type,
                     .forward = bw_vec3_from(plan->env->axes.forward),
                     .up = bw_vec3_from(plan->env->axes.up),
                     .seconds = wide_set(length * (float)BW_SECONDS_PER_TICK),
                     .acceleration = wide3_set(def->acceleration),
                     .drag = wide_set(def->drag),
                     .turn = wide_set(def->steering.turn)};
    rule_complete(&rule);
    return rule;
}

/// The speed half way, for a `part` of 0, or at the end. Thrust stops at its limit; drag does not.
BW_INLINE wide speed_at(const arc_rule *rule, int part, wide first, wide thrust) {
    const bw_steering *const steering = &rule->type->def.steering;
    const wide coasting = wide_mul(first, rule->decay[part].velocity);
    if (steering->thrust == 0.0f) {
        return coasting;
    }
    const wide driven = wide_add_scaled(coasting, thrust, rule->decay[part].distance);
    return steering->thrust > 0.0f
               ? wide_max(coasting, wide_min(driven, wide_set(steering->max_speed)))
               : wide_min(coasting, wide_max(driven, wide_set(steering->min_speed)));
}

BW_INLINE wide simpson(const speeds *s) {
    return wide_add_scaled(wide_add(s->first, s->last), s->middle, wide_set(4.0f));
}

BW_INLINE speeds drive(const arc_rule *rule, wide first, wide thrust) {
    const float own = rule->type->def.steering.thrust;
    const wide_decay *const decay = &rule->decay[1];
    speeds s = {first, speed_at(rule, 0, first, thrust), speed_at(rule, 1, first, thrust),
                wide_mul(first, decay->distance)};
    if (own == 0.0f) {
        return s;
    }
    const wide gain = wide_sub(s.last, first);
    const wide burn = wide_min(wide_div(gain, wide_set(own)), rule->seconds);
    wide distance =
        wide_add_scaled(wide_mul(s.last, rule->seconds), wide_mul(gain, burn), wide_set(-0.5f));
    if (rule->has_drag) {
        // The closed form holds unless a limit is reached.
        const wide driven =
            wide_add_scaled(wide_mul(first, decay->velocity), thrust, decay->distance);
        const wide dragged =
            wide_select(widei_equal(wide_to_bits(driven), wide_to_bits(s.last)),
                        wide_add_scaled(s.distance, thrust, decay->fall),
                        wide_mul(simpson(&s), wide_mul(rule->seconds, wide_set(1.0f / 6))));
        distance = wide_select(wide_less(wide_set(0.0f), rule->drag), dragged, distance);
    }
    s.distance = distance;
    return s;
}

/// A speed that is being eased goes evenly to its end, whatever else would change it.
BW_INLINE speeds ease(const arc_rule *rule, const wide_easing *easing, speeds s) {
    const widei eases = wide_less(wide_set(0.0f), easing->left);
    const wide share = wide_div(rule->seconds, wide_max(easing->left, wide_set(1e-12f)));
    const wide last = wide_select(wide_less(share, wide_set(0.999999f)),
                                  wide_add_scaled(s.first, wide_sub(easing->speed, s.first), share),
                                  easing->speed);
    const wide middle = wide_mul(wide_add(s.first, last), wide_set(0.5f));
    return (speeds){s.first, wide_select(eases, middle, s.middle), wide_select(eases, last, s.last),
                    wide_select(eases, wide_mul(middle, rule->seconds), s.distance)};
}

BW_INLINE headings turn(const arc_rule *rule, wide3 heading) {
    if (!rule->turns) {
        return (headings){heading, heading, heading};
    }
    const wide3 up = wide3_set(rule->up);
    const widei turns = wide_less(wide_set(0.0f), wide_abs(rule->turn));
    return (headings){heading,
                      wide3_select(turns, wide3_turn(heading, up, rule->turned[0]), heading),
                      wide3_select(turns, wide3_turn(heading, up, rule->turned[1]), heading)};
}

/// Turns toward goals at `offset`, in the direction `wanted`.
BW_INLINE headings home(const arc_rule *rule, wide3 heading, wide speed, wide3 offset, wide3 wanted,
                        wide reach) {
    const wide along = wide3_dot(heading, wanted);
    const wide3 across = wide3_add_scaled(wanted, heading, wide_negate(along));
    // With the goal dead astern any way round will do, and a level turn suits a flat game.
    const widei is_astern = wide_less(along, wide_set((float)BW_ASTERN));
    wide3 level = heading;
    if (widei_signs(wide_less(wide_set(2e-10f), wide3_dot(across, across))) != 0xFFu ||
        widei_signs(is_astern) != 0) {
        level = wide3_unit_or(wide3_cross(wide3_set(rule->up), heading), 1e-3f,
                              wide3_set(rule->forward));
    }
    const wide3 side = wide3_select(is_astern, level, wide3_unit_or(across, 1e-5f, level));
    const wide3 farthest =
        wide3_add_scaled(wide3_scale(heading, rule->homing.cos), side, rule->homing.sin);
    wide3 last = wide3_select(wide_less(along, rule->homing.cos), farthest, wanted);

    // A goal inside the turning circle would be circled for ever. Flying on takes it outside.
    const wide radius = wide_mul(speed, wide_set(1.0f / rule->type->def.steering.homing));
    const wide3 from_center = wide3_add_scaled(offset, side, wide_negate(radius));
    const wide inner =
        wide_max(wide_sub(wide_mul(radius, wide_set(0.9999f)), reach), wide_set(0.0f));
    const widei is_inside = wide_less(wide3_dot(from_center, from_center), wide_mul(inner, inner));
    last = wide3_mostly(widei_not(is_inside), last, heading);

    // The length of the sum of two headings follows from their cosine, which is known sooner.
    const wide halving = wide_div(
        wide_set(1.0f), wide_sqrt(wide_add_scaled(wide_set(2.0f), wide_max(along, rule->homing.cos),
                                                  wide_set(2.0f))));
    return (headings){
        heading,
        wide3_scale(wide3_add(heading, last), wide_select(is_inside, wide_set(0.5f), halving)),
        last};
}

/// Adds to velocities. Those whose speed is being eased only take the new heading.
BW_INLINE wide3 kicked(const wide_easing *easing, wide3 velocity, wide3 kick) {
    const wide3 sum = wide3_add(velocity, kick);
    if (easing->lanes == 0) {
        return sum;
    }
    const wide after = wide3_dot(sum, sum);
    const wide least = wide_set(BW_SHORTEST * BW_SHORTEST);
    const wide share =
        wide_div(wide_sqrt(wide3_dot(velocity, velocity)), wide_sqrt(wide_max(after, least)));
    return wide3_select(wide_less(wide_set(0.0f), easing->left),
                        wide3_select(wide_less(least, after), wide3_scale(sum, share), velocity),
                        sum);
}

/// Eight bullets as their arcs begin, and how they turn along those.
typedef struct bearing {
    wide3 velocity; ///< With the first half of their acceleration.
    wide speed;
    widei has_heading, moves;
    wide3 offset, wanted; ///< To their goals, and the direction of that.
    headings headings;
} bearing;

/// Half of the acceleration acts before the steering and half after it, which is of second order.
BW_INLINE wide3 kick_of(const arc_rule *rule) {
    return wide3_scale(rule->acceleration, wide_mul(rule->seconds, wide_set(0.5f)));
}

// Steering has these three stages, each a chain that waits for a square root.

BW_INLINE void take_bearing(const arc_rule *rule, const wide_goals *goals,
                            const wide_easing *easing, wide3 position, wide3 velocity, bearing *b) {
    velocity = kicked(easing, velocity, kick_of(rule));
    const wide length = wide_sqrt(wide3_dot(velocity, velocity));
    const wide inverse = wide_div(wide_set(1.0f), wide_max(length, wide_set(BW_SHORTEST)));
    b->velocity = velocity;
    b->has_heading = wide_less(wide_set(BW_SHORTEST), length);
    b->moves = wide_less(wide_set(2 * BW_CREEP), length);
    b->speed = wide_where(b->moves, length);
    b->headings.first =
        wide3_mostly(b->has_heading, wide3_scale(velocity, inverse), wide3_set(rule->forward));
    b->offset = b->wanted = wide3_sub(goals->point, position);
    if (goals->lanes != 0) {
        b->wanted = wide3_unit_or(b->offset, BW_SHORTEST, b->headings.first);
    }
}

BW_INLINE void change_heading(const arc_rule *rule, const wide_goals *goals, bearing *b) {
    const wide3 heading = b->headings.first;
    if (goals->lanes == 0) {
        b->headings = turn(rule, heading);
        return;
    }
    headings h = home(rule, wide3_mostly(b->has_heading, heading, b->wanted), b->speed, b->offset,
                      b->wanted, goals->reach);
    if (goals->lanes != 0xFFu) {
        const widei has_goal = widei_from_byte(goals->lanes);
        const headings other = turn(rule, heading);
        h = (headings){wide3_select(has_goal, h.first, other.first),
                       wide3_select(has_goal, h.middle, other.middle),
                       wide3_select(has_goal, h.last, other.last)};
    }
    b->headings = h;
}

BW_INLINE planned steer(const arc_rule *rule, const wide_goals *goals, const wide_easing *easing,
                        const bearing *b) {
    const bw_steering *const steering = &rule->type->def.steering;
    const headings h = b->headings;
    widei acts = widei_set(~0u);
    if (steering->homing > 0.0f && goals->lanes != 0xFFu) {
        // At rest with no goal, a pickup waits for one, and so does whatever never had a heading.
        const bool is_pickup = steering->homing_range < (float)BW_MAX_MAGNITUDE;
        acts = widei_or(widei_from_byte(goals->lanes | easing->lanes),
                        is_pickup ? b->moves : b->has_heading);
    }
    speeds s = drive(rule, b->speed, wide_where(acts, wide_set(steering->thrust)));
    if (easing->lanes != 0) {
        s = ease(rule, easing, s);
    }

    // Simpson's rule gives the direction of travel, and one Newton step keeps the heading a unit.
    const wide3 sum =
        wide3_add_scaled(wide3_add_scaled(wide3_scale(h.first, s.first), h.last, s.last), h.middle,
                         wide_mul(s.middle, wide_set(4.0f)));
    const wide share = wide_div(s.distance, wide_max(simpson(&s), wide_set(BW_SHORTEST)));
    const wide unit = wide_add_scaled(wide_set(1.5f), wide3_dot(h.last, h.last), wide_set(-0.5f));
    const wide3 last = wide3_scale(h.last, wide_mul(wide_max(s.last, wide_set(BW_CREEP)), unit));
    return (planned){wide3_scale(sum, share),
                     kicked(easing, wide3_mostly(acts, last, b->velocity), kick_of(rule))};
}

/// Drag and acceleration alone, which have a closed form.
BW_INLINE planned coast(const arc_rule *rule, wide3 velocity) {
    const wide_decay *const all = &rule->decay[1];
    const wide square = wide3_dot(velocity, velocity);
    // It slows to a creep and no further, which keeps its heading.
    wide decay = all->velocity;
    if (widei_signs(wide_less(wide_set(4 * BW_CREEP * BW_CREEP),
                              wide_mul(square, wide_mul(decay, decay)))) != 0xFFu) {
        decay =
            wide_max(decay, wide_div(wide_set(BW_CREEP),
                                     wide_sqrt(wide_max(square, wide_set(BW_CREEP * BW_CREEP)))));
    }
    return (planned){
        wide3_add_scaled(wide3_scale(velocity, all->distance), rule->acceleration, all->fall),
        wide3_add_scaled(wide3_scale(velocity, decay), rule->acceleration, all->distance)};
}

/// Zeroes what would go on to decay into a slow denormal.
BW_INLINE wide snap(wide value) {
    return wide_where(widei_not(wide_less(wide_abs(value), wide_set(1e-18f))), value);
}

BW_INLINE planned snapped(planned arc) {
    return (planned){arc.travel,
                     {snap(arc.velocity.x), snap(arc.velocity.y), snap(arc.velocity.z)}};
}

static inline planned plan_arcs(const arc_rule *rule, const wide_goals *goals,
                                const wide_easing *easing, wide3 position, wide3 velocity) {
    planned arc = {velocity, velocity};
    if (!rule->type->steers) {
        arc = coast(rule, velocity);
    }
    if (rule->type->steers || easing->lanes != 0) {
        bearing b;
        take_bearing(rule, goals, easing, position, velocity, &b);
        change_heading(rule, goals, &b);
        const planned own = steer(rule, goals, easing, &b);
        const widei eases = widei_from_byte(easing->lanes);
        arc = rule->type->steers ? own
                                 : (planned){wide3_select(eases, own.travel, arc.travel),
                                             wide3_select(eases, own.velocity, arc.velocity)};
    }
    return snapped(arc);
}

#endif
