// Plays a melee as the manual describes it: in tiny steps, with every bullet tested against every
// target. It shares no code with the library.
#include "melee.h"
#include "pattern_reference.h"
#include "support.h"

#include <string.h>

#define TICK (1.0 / 4000)
enum { MOST_BULLETS = 128, NOBODY = MELEE_TARGETS, TICKS_PER_BURN = 4 };

typedef struct bullet {
    uint32_t type, leaf, pierces, bounces;
    uint32_t stuck_to;
    dvec3 position, velocity, offset;
    double born, radius;
    double due[MELEE_TARGETS];     ///< When it may hit each again, while it is inside; else 0.
    double margins[MELEE_TARGETS]; ///< By which the passage that it has from its parent is wider.
    bool has_bounced;
    bool is_alive, is_in_ring, has_grazed;
} bullet;

typedef struct arena {
    const melee *fight;
    melee_result *result;
    double margin, now;
    reference_sweep targets[MELEE_TARGETS];
    double health[MELEE_TARGETS];
    bullet bullets[MOST_BULLETS];
    uint32_t count;
    uint32_t struck; ///< What a blast's bullet has hit, which covers even if it has broken.
} arena;

/// No more than the distance from a point to a target, none of which reaches 2.1 from its own Z.
static double at_least(const arena *a, uint32_t target, dvec3 point) {
    const dvec3 offset = d3_sub(point, widen(a->targets[target].start.position));
    return d3_length(d3(offset.x, offset.y, 0)) - 2.1;
}

/// From a sphere to a target; negative if they overlap. It is only a lower bound if they are far.
static double gap(const arena *a, uint32_t target, dvec3 center, double radius) {
    const double far = at_least(a, target, center) - radius;
    return far > 0.5 ? far : sweep_distance(&a->targets[target], center, 0) - radius;
}

/// From a bullet's centre to the tip of its capsule's axis.
static dvec3 arm_of(const arena *a, const bullet *b) {
    const double half = (double)a->fight->types[b->type].hitbox_length / 2;
    return half > 0 ? d3_scale(d3_unit(b->velocity), half) : d3(0, 0, 0);
}

/// The point of a bullet's axis that is nearest to a target.
static dvec3 nearest_on_axis(const arena *a, uint32_t target, const bullet *b) {
    dvec3 from = d3_sub(b->position, arm_of(a, b));
    dvec3 to = d3_add(b->position, arm_of(a, b));
    while (d3_distance(from, to) > 1e-4) {
        const dvec3 first = d3_lerp(from, to, 0.45);
        const dvec3 second = d3_lerp(from, to, 0.55);
        const bool is_first = gap(a, target, first, 0) < gap(a, target, second, 0);
        from = is_first ? from : first;
        to = is_first ? second : to;
    }
    return from;
}

/// Whether a bullet touches a target; or if `is_filled`, would if that were not hollow.
static bool touches(const arena *a, uint32_t target, const bullet *b, bool is_filled) {
    const double half = (double)a->fight->types[b->type].hitbox_length / 2;
    const double radius = b->radius + b->margins[target];
    if (at_least(a, target, b->position) > radius + half) {
        return false;
    }
    reference_sweep sweep = a->targets[target];
    sweep.radius = radius;
    sweep.shape.shape.hollow = sweep.shape.shape.hollow && !is_filled;
    const double distance = sweep_distance(&sweep, b->position, 0);
    return distance <= radius ||
           (distance <= radius + half && capsule_gap(&sweep, b->position, arm_of(a, b), 0) <= 0);
}

static double scale_of(const arena *a, uint32_t target) {
    return 1 + a->targets[target].swell[0];
}

static dvec3 normal_at(const arena *a, uint32_t target, dvec3 p) {
    const double h = 1e-4;
    const double here = sweep_distance(&a->targets[target], p, 0);
    return d3_unit(d3(sweep_distance(&a->targets[target], d3_add(p, d3(h, 0, 0)), 0) - here,
                      sweep_distance(&a->targets[target], d3_add(p, d3(0, h, 0)), 0) - here,
                      sweep_distance(&a->targets[target], d3_add(p, d3(0, 0, h)), 0) - here));
}

static dvec3 nearest_point(const arena *a, uint32_t target, dvec3 p) {
    return d3_sub(p, d3_scale(normal_at(a, target, p), sweep_distance(&a->targets[target], p, 0)));
}

static dvec3 surface_velocity(const arena *a, uint32_t target, dvec3 point) {
    const melee_target *const t = &a->fight->targets[target];
    const dvec3 arm = d3_sub(point, widen(a->targets[target].start.position));
    return d3_add(d3_add(t->velocity, d3_scale(arm, t->growth / scale_of(a, target))),
                  d3_cross(d3(0, 0, t->spin), arm));
}

static bool is_in(const arena *a, uint32_t target, uint32_t groups) {
    return a->health[target] > 0 && (a->fight->targets[target].def.groups & groups) != 0;
}

/// How far a sphere goes along a direction before it touches a target, up to `length`.
static double march(const arena *a, uint32_t target, dvec3 from, dvec3 direction, double radius,
                    double length) {
    double gone = 0;
    while (gone < length) {
        const double room = gap(a, target, d3_add(from, d3_scale(direction, gone)), radius);
        if (room < 1e-3) {
            return gone;
        }
        gone += room;
    }
    return length;
}

/// The same, to the first wall.
static double to_wall(const arena *a, uint32_t except, dvec3 from, dvec3 direction, double radius,
                      double length) {
    for (uint32_t i = 0; i < MELEE_TARGETS; i++) {
        const bool is_struck = i == a->struck && a->fight->targets[i].def.groups == MELEE_WALL;
        if (i != except && (is_in(a, i, MELEE_WALL) || is_struck)) {
            length = march(a, i, from, direction, radius, length);
        }
    }
    return length;
}

static bullet *spawn(arena *a, uint32_t type, dvec3 position, dvec3 velocity) {
    assert_in_range(a->count, 0, MOST_BULLETS - 1);
    bullet *const b = &a->bullets[a->count++];
    *b = (bullet){.type = type,
                  .stuck_to = NOBODY,
                  .position = position,
                  .velocity = velocity,
                  .born = a->now,
                  .radius = (double)a->fight->types[type].radius +
                            (type % 2 == 0 ? a->margin : -a->margin),
                  .is_alive = true};
    return b;
}

static void fire_sparks(arena *a, const bullet *parent, bw_trigger trigger, dvec3 from,
                        uint32_t hit) {
    const bw_bullet_def *const def = &a->fight->types[parent->type];
    for (uint32_t i = 0; def->child_count > 0 && i < MELEE_SPARKS; i++) {
        const double angle = 2 * PI * i / MELEE_SPARKS;
        if (def->children->trigger == (uint32_t)trigger) {
            bullet *const spark = spawn(a, MELEE_SPARK, from,
                                        d3_scale(d3(cos(angle), sin(angle), 0), MELEE_SPARK_SPEED));
            for (uint32_t t = 0; hit != NOBODY && t < MELEE_TARGETS; t++) {
                if ((t == hit || parent->due[t] > 0) && is_in(a, t, MELEE_FLESH)) {
                    spark->due[t] = BW_FOREVER;
                    spark->margins[t] = parent->radius - spark->radius + 1e-3;
                }
            }
        }
    }
}

static bool is_hidden(const arena *a, uint32_t target, dvec3 from, dvec3 point) {
    const double length = d3_distance(from, point) - 4e-3;
    return length > 0 && to_wall(a, target, from, d3_unit(d3_sub(point, from)), 0, length) < length;
}

static bool is_covered(const arena *a, uint32_t target, dvec3 from) {
    const reference_sweep *const t = &a->targets[target];
    return gap(a, target, from, 0) > 0 &&
           is_hidden(a, target, from, nearest_point(a, target, from)) &&
           (t->shape.triangle_count > 0 ||
            is_hidden(a, target, from, to_world(t->start, widen(t->part.position))));
}

static void die(arena *a, bullet *b, dvec3 where, uint32_t hit) {
    const bw_bullet_def *const def = &a->fight->types[b->type];
    const double radius = (double)def->explosion.radius + 2 * (b->radius - (double)def->radius);
    bool is_reached[MELEE_TARGETS];
    a->struck = hit;
    for (uint32_t i = 0; i < MELEE_TARGETS; i++) {
        is_reached[i] = def->explosion.radius > 0 && is_in(a, i, def->hurts) &&
                        gap(a, i, where, radius) <= 0 && !is_covered(a, i, where);
    }
    a->struck = NOBODY;
    for (uint32_t i = 0; i < MELEE_TARGETS; i++) {
        if (is_reached[i]) {
            melee_note(a->result, (melee_event){b->type, i, BW_OUTCOME_BLAST, a->now});
            a->health[i] -= (double)def->explosion.damage;
        }
    }
    fire_sparks(a, b, BW_TRIGGER_DEATH, where, hit);
    b->is_alive = false;
}

static void meet(arena *a, bullet *b, uint32_t target) {
    const bw_bullet_def *const def = &a->fight->types[b->type];
    const bool stops = is_in(a, target, def->stopped_by);
    const dvec3 point = nearest_on_axis(a, target, b);
    const dvec3 normal = normal_at(a, target, point);
    const dvec3 surface = surface_velocity(a, target, d3_sub(point, d3_scale(normal, b->radius)));
    const dvec3 in = d3_sub(b->velocity, surface);
    bw_outcome outcome = BW_OUTCOME_DIED;
    if (stops && def->hitbox_length > 0 && b->has_bounced && d3_dot(in, normal) >= 0) {
        return; // Its tail trails through.
    }
    if (!stops && b->pierces++ < def->pierce.count) {
        outcome = BW_OUTCOME_PIERCED;
        b->due[target] = a->now + def->pierce.delay;
        b->velocity = d3_scale(b->velocity, (double)def->pierce.keep);
    } else if (stops && b->bounces++ < def->bounce.count) {
        outcome = BW_OUTCOME_BOUNCED;
        b->has_bounced = true;
        b->is_in_ring &= def->hitbox_length == 0; // A capsule's turn is a jump.
        const dvec3 out = d3_sub(in, d3_scale(normal, 2 * fmin(d3_dot(in, normal), 0)));
        b->velocity = d3_add(d3_scale(out, (double)def->bounce.keep), surface);
        const double height =
            gap(a, target, point, b->radius) + d3_dot(d3_sub(b->position, point), normal);
        b->position = d3_add(b->position,
                             d3_scale(normal, 1e-4 + fabs(d3_dot(arm_of(a, b), normal)) - height));
    } else if (stops && def->sticks) {
        outcome = BW_OUTCOME_STUCK;
        b->stuck_to = target;
        b->offset = d3_scale(to_local(a->targets[target].start, point), 1 / scale_of(a, target));
    }
    melee_note(a->result, (melee_event){b->type, target, outcome, a->now});
    a->health[target] -= is_in(a, target, def->hurts) ? (double)def->damage : 0;
    b->has_grazed |= target == 0;
    fire_sparks(a, b, BW_TRIGGER_HIT, point, target);
    if (outcome == BW_OUTCOME_DIED) {
        die(a, b, point, target);
    }
}

static dvec3 steered(const arena *a, const bullet *b, const bw_bullet_def *def) {
    const bw_steering *const steering = &def->steering;
    const double speed = d3_length(b->velocity);
    const dvec3 heading = d3_scale(b->velocity, 1 / fmax(speed, 1e-12));
    dvec3 turn = d3_cross(d3(0, 0, (double)steering->turn * TICK), heading);
    if (steering->homing > 0) {
        const dvec3 wanted = d3_unit(d3_sub(widen(a->targets[0].start.position), b->position));
        const double along = fmax(fmin(d3_dot(wanted, heading), 1), -1);
        const dvec3 aside = d3_sub(wanted, d3_scale(heading, along));
        turn = d3_scale(aside, fmin(acos(along), (double)steering->homing * TICK) /
                                   fmax(d3_length(aside), 1e-12));
    }
    const double gain =
        fmin((double)steering->thrust * TICK, fmax((double)steering->max_speed - speed, 0));
    const dvec3 velocity =
        speed > 0 ? d3_scale(d3_unit(d3_add(heading, turn)), speed + gain) : b->velocity;
    return d3_add(d3_scale(velocity, exp(-(double)def->drag * TICK)),
                  d3_scale(widen(def->acceleration), TICK));
}

static void move(arena *a, bullet *b, const reference_leaf *leaves) {
    if (b->type == MELEE_LEAF) {
        const dvec3 round =
            d3_cross(d3(0, 0, a->fight->layers[0].amount.speed), leaves[b->leaf].position);
        b->velocity = d3_add(
            round, d3_scale(d3_unit(leaves[b->leaf].position), a->fight->layers[1].amount.speed));
        b->position = leaves[b->leaf].position;
    } else if (b->stuck_to != NOBODY) {
        b->position =
            to_world(a->targets[b->stuck_to].start, d3_scale(b->offset, scale_of(a, b->stuck_to)));
        b->velocity = surface_velocity(a, b->stuck_to, b->position);
        b->stuck_to = a->health[b->stuck_to] > 0 ? b->stuck_to : NOBODY;
    } else {
        const dvec3 velocity = steered(a, b, &a->fight->types[b->type]);
        b->position = d3_add(b->position, d3_scale(d3_add(b->velocity, velocity), TICK / 2));
        b->velocity = velocity;
    }
}

static void collide(arena *a, bullet *b) {
    const bw_bullet_def *const def = &a->fight->types[b->type];
    // Of what it meets at once, walls come last.
    for (uint32_t k = 0; k < 2 * MELEE_TARGETS && b->is_alive && b->stuck_to == NOBODY; k++) {
        const uint32_t i = k % MELEE_TARGETS;
        if ((a->fight->targets[i].def.groups == MELEE_WALL) != (k >= MELEE_TARGETS)) {
            continue;
        }
        if (!is_in(a, i, def->hurts | def->stopped_by) || !touches(a, i, b, true)) {
            b->due[i] = b->margins[i] = 0;
        } else if (a->now >= b->due[i] && touches(a, i, b, false)) {
            meet(a, b, i);
        }
    }
    const bool is_in_ring =
        segment_distance(widen(a->targets[0].start.position), d3_sub(b->position, arm_of(a, b)),
                         d3_add(b->position, arm_of(a, b))) <=
        (double)a->fight->targets[0].def.graze_radius + b->radius;
    if (b->is_alive && b->is_in_ring && !is_in_ring && !b->has_grazed && b->stuck_to == NOBODY) {
        melee_note(a->result, (melee_event){b->type, 0, MELEE_GRAZE, a->now});
        b->has_grazed = true;
    }
    b->is_in_ring = is_in_ring;
}

/// Whether a moment lies in the tick that has just been taken.
static bool is_now(const arena *a, double moment) {
    return moment > a->now - TICK && moment <= a->now;
}

static void live(arena *a, bullet *b, const reference_leaf *leaves) {
    const bw_bullet_def *const def = &a->fight->types[b->type];
    const dvec3 before = b->position;
    move(a, b, leaves);
    b->is_in_ring &= d3_distance(before, b->position) < 1; // A jump leaves no ring.
    const dvec3 p = b->position;
    if (fmax(fabs(p.x), fmax(fabs(p.y), fabs(p.z))) >
        MELEE_BOUNDS + b->radius - (double)def->radius) {
        b->is_alive = false;
    } else if (a->now >= b->born + def->lifetime) {
        die(a, b, p, NOBODY);
    } else {
        if (def->child_count > 0 && is_now(a, def->children->delay)) {
            fire_sparks(a, b, BW_TRIGGER_TIME, p, NOBODY);
        }
        collide(a, b);
    }
}

static void burn(arena *a) {
    const bw_beam_def *const beam = &a->fight->beam;
    const double age = a->now - beam->warning;
    if (age < 0 || age >= beam->duration) {
        return;
    }
    const dvec3 from = widen(a->fight->gun);
    const dvec3 along = d3(cos(beam->turn * age), sin(beam->turn * age), 0);
    const double radius = (double)beam->radius + a->margin;
    const double length = to_wall(a, NOBODY, from, along, radius, 12);
    for (uint32_t i = 0; i < MELEE_TARGETS; i++) {
        if (is_in(a, i, beam->hurts) && march(a, i, from, along, radius, length) < length) {
            a->result->burnt[i] += TICKS_PER_BURN * TICK;
        }
    }
}

static void place_targets(arena *a) {
    for (uint32_t i = 0; i < MELEE_TARGETS; i++) {
        const melee_target *const t = &a->fight->targets[i];
        const bw_transform pose = melee_pose(t, a->now);
        const bool is_part = t->part.shape.kind != BW_SHAPE_NONE;
        a->targets[i] = (reference_sweep){.shape = {is_part ? t->part.shape : t->def.shape,
                                                    t->corners, t->def.shape.kind == BW_SHAPE_MESH},
                                          .start = pose,
                                          .end = pose,
                                          .part = t->part.transform,
                                          .swell = {t->growth * a->now, t->growth * a->now}};
    }
}

void melee_reference(const melee *fight, double margin, melee_result *result) {
    static arena a;
    a = (arena){.fight = fight, .result = result, .margin = margin, .struck = NOBODY};
    memset(result, 0, sizeof *result);
    for (uint32_t i = 0; i < MELEE_TARGETS; i++) {
        a.health[i] = (double)fight->targets[i].def.health;
    }
    for (uint32_t i = 0; i < MELEE_SHOTS; i++) {
        spawn(&a, i, widen(fight->shots[i].position), widen(fight->shots[i].velocity));
    }
    for (uint32_t i = 0; i < MELEE_LEAVES; i++) {
        spawn(&a, MELEE_LEAF, d3(0, 0, 0), d3(0, 0, 0))->leaf = i;
    }
    bw_pattern_def pattern = bw_pattern_def_default();
    pattern.layers = fight->layers;
    pattern.layer_count = COUNT_OF(fight->layers);
    for (uint32_t tick = 1; tick * TICK <= MELEE_SECONDS; tick++) {
        a.now = tick * TICK;
        place_targets(&a);
        reference_leaf leaves[MELEE_LEAVES];
        reference_leaves(&pattern, (reference_firing){.age = a.now}, leaves, MELEE_LEAVES);
        for (uint32_t i = 0, count = a.count; i < count; i++) {
            if (a.bullets[i].is_alive) {
                live(&a, &a.bullets[i], leaves);
            }
        }
        if (is_now(&a, fight->every) || is_now(&a, 2 * fight->every)) {
            const dvec3 aim = d3_sub(widen(a.targets[0].start.position), widen(fight->gun));
            spawn(&a, MELEE_SLUG, widen(fight->gun), d3_scale(d3_unit(aim), fight->slug_speed));
        }
        if (tick % TICKS_PER_BURN == 0) {
            burn(&a);
        }
    }
}
