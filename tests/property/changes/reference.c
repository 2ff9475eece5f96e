// Follows one bullet in tiny steps and in double precision, asking after each what has happened.
#include "scenario.h"

#include <string.h>

#define DT (1.0 / 8000)

/// What a bullet remembers of a target.
typedef struct memory {
    bool is_inside, is_done_grazing;
    double radius; ///< That it had as it hit.
    double next_graze;
} memory;

typedef struct walker {
    const scenario *scene;
    fate *result;
    double margin, time;
    uint32_t type, team, shooter; ///< The shooter is a target's number, or TARGETS.
    bool is_leaf, is_dead;
    dvec3 position, velocity, origin;
    double age;
    double speed_left, final_speed, turn_left, turn_rate;
    uint32_t pierces, bounces, edges, beats[CHANGES];
    bool in_field[FIELDS];
    memory of[TARGETS];
} walker;

static const scenario_type *type_of(const walker *w) {
    return &w->scene->types[w->type];
}

static dvec3 turn(dvec3 v, double angle) {
    return d3(v.x * cos(angle) - v.y * sin(angle), v.x * sin(angle) + v.y * cos(angle), 0);
}

/// From something that moves in a line to the bullet.
static dvec3 offset_from(const walker *w, bw_transform start, dvec3 velocity) {
    return d3_sub(w->position, d3_add(widen(start.position), d3_scale(velocity, w->time)));
}

static dvec3 offset_of(const walker *w, uint32_t target) {
    return offset_from(w, w->scene->targets[target].def.transform,
                       w->scene->targets[target].velocity);
}

/// From the bullet's centre to a target's surface.
static double gap_to(const walker *w, uint32_t target) {
    return d3_length(offset_of(w, target)) - w->scene->targets[target].def.shape.radius - w->margin;
}

static bool meets(const walker *w, uint32_t target, uint32_t groups) {
    const bw_target_def *const def = &w->scene->targets[target].def;
    return (def->groups & groups) != 0 && target != w->shooter &&
           (w->team == 0 || def->team != w->team);
}

static bool is_near(const walker *w, const bw_change *change) {
    bool is_any = false;
    for (uint32_t i = 0; i < TARGETS; i++) {
        is_any |= meets(w, i, change->groups) && gap_to(w, i) < change->within;
    }
    return is_any;
}

static uint32_t nearest(const walker *w, uint32_t groups) {
    uint32_t best = TARGETS;
    for (uint32_t i = 0; i < TARGETS; i++) {
        if (meets(w, i, groups) &&
            (best == TARGETS ||
             d3_length(offset_of(w, i)) < d3_length(offset_of(w, best)) + w->margin)) {
            best = i;
        }
    }
    return best;
}

static void die(walker *w, bw_death_cause cause) {
    note(w->result, DEATH, (event){w->type, cause, w->time, 0});
    w->is_dead = true;
}

static void steer(walker *w, const bw_effects *effects) {
    const uint32_t target = nearest(w, effects->aim);
    if (target < TARGETS) {
        w->velocity = d3_scale(d3_unit(offset_of(w, target)), -d3_length(w->velocity));
    }
    w->turn_left = effects->aim != 0 ? 0 : w->turn_left;
    if (effects->over == 0) {
        w->velocity = turn(w->velocity, effects->turn);
    } else if (effects->turn != 0) {
        w->turn_left = effects->over;
        w->turn_rate = effects->turn / effects->over;
    }
    if (effects->speed >= 0) {
        w->speed_left = effects->over;
        w->final_speed = effects->speed;
        w->velocity =
            effects->over == 0 ? d3_scale(d3_unit(w->velocity), effects->speed) : w->velocity;
    }
    w->is_leaf = false;
}

static void apply(walker *w, const bw_effects *effects) {
    if (w->is_dead) {
        return;
    }
    if (effects->aim != 0 || effects->turn != 0 || effects->speed >= 0) {
        steer(w, effects);
    }
    if (effects->become.generation != 0) {
        w->type = effects->become.generation - 1;
        w->age = 0;
        w->origin = w->position;
        w->pierces = w->bounces = w->edges = 0;
        memset(w->beats, 0, sizeof w->beats);
    }
    if (effects->end) {
        die(w, BW_DEATH_LIFETIME);
    }
}

/// Applies the changes of the bullet's type that have one of some triggers, as bits.
static void set_off(walker *w, uint32_t triggers) {
    const scenario_type *const type = type_of(w);
    for (uint32_t i = 0; i < type->def.change_count; i++) {
        if ((triggers >> type->changes[i].trigger & 1u) != 0) {
            w->result->changes |= 1u << type->changes[i].trigger;
            apply(w, &type->changes[i].effects);
        }
    }
}

static bool is_in(const walker *w, const scenario_field *field) {
    const bw_field_def *const def = &field->def;
    const dvec3 offset = offset_from(w, def->transform, field->velocity);
    if ((def->except_team != 0 && def->except_team == w->team) || d3_dot(offset, offset) > 9) {
        return false;
    }
    if (def->shape.kind == BW_SHAPE_SPHERE) {
        return d3_length(offset) < def->shape.radius + w->margin;
    }
    const dvec3 local = d3_unrotate(def->transform.rotation, offset);
    return fabs(local.x) < def->shape.size.x / 2 + w->margin &&
           fabs(local.y) < def->shape.size.y / 2 + w->margin;
}

/// What acts on a free bullet.
typedef struct forces {
    dvec3 acceleration;
    double drag, pace;
} forces;

static forces forces_on(const walker *w) {
    forces sum = {widen(type_of(w)->def.acceleration), type_of(w)->def.drag, 1};
    for (uint32_t i = 0; i < w->scene->field_count; i++) {
        const scenario_field *const field = &w->scene->fields[i];
        if (is_in(w, field)) {
            const dvec3 out = d3_unit(offset_from(w, field->def.transform, field->velocity));
            sum.acceleration = d3_add(sum.acceleration, d3_sub(widen(field->def.acceleration),
                                                               d3_scale(out, field->def.pull)));
            sum.drag += field->def.drag;
            sum.pace *= field->def.time_scale;
        }
    }
    return sum;
}

static void move(walker *w) {
    const dvec3 before = w->velocity;
    double dt = DT;
    if (!w->is_leaf) {
        const forces felt = forces_on(w);
        dt *= felt.pace;
        w->velocity = d3_add(d3_scale(before, 1 - felt.drag * dt), d3_scale(felt.acceleration, dt));
        const double angle =
            type_of(w)->def.steering.turn * dt + w->turn_rate * fmin(w->turn_left, dt);
        w->velocity = angle != 0 ? turn(w->velocity, angle) : w->velocity;
        if (w->speed_left > 0) {
            const double speed = d3_length(before);
            w->velocity = d3_scale(d3_unit(w->velocity),
                                   speed + (w->final_speed - speed) * fmin(dt / w->speed_left, 1));
        }
        w->turn_left = fmax(w->turn_left - dt, 0);
        w->speed_left -= dt;
    }
    w->position = d3_add(w->position, d3_scale(d3_add(before, w->velocity), dt / 2));
    w->age += dt;
    w->time += DT;
}

static bool is_due(const walker *w, uint32_t index) {
    const bw_change *const change = &type_of(w)->changes[index];
    if (change->trigger == BW_TRIGGER_NEAR) {
        return w->beats[index] == 0 && is_near(w, change);
    }
    return change->trigger == BW_TRIGGER_TIME && w->beats[index] < change->count &&
           w->age >= change->at + w->beats[index] * change->every + w->margin / 10;
}

static void check_changes(walker *w) {
    for (uint32_t i = 0; i < type_of(w)->def.change_count; i++) {
        if (is_due(w, i)) {
            w->beats[i]++;
            w->result->changes |= 1u << type_of(w)->changes[i].trigger;
            apply(w, &type_of(w)->changes[i].effects);
        }
    }
    for (uint32_t i = 0; i < w->scene->field_count; i++) {
        const scenario_field *const field = &w->scene->fields[i];
        const bool was_inside = w->in_field[i];
        w->in_field[i] = field->has_change && is_in(w, field);
        if (w->in_field[i] && !was_inside) {
            apply(w, &field->change);
        }
    }
    for (uint32_t i = 0; i < ORDERS; i++) {
        const scenario_order *const order = &w->scene->orders[i];
        const double since = w->time - order->time - w->margin / 10;
        if (since >= 0 && since < DT && order->type == w->type) {
            apply(w, &order->change);
        }
    }
    if (!w->is_dead && w->age >= type_of(w)->def.lifetime + w->margin / 10) {
        die(w, BW_DEATH_LIFETIME);
    }
}

static void check_edge(walker *w, uint32_t axis) {
    double *const at = axis == 0 ? &w->position.x : &w->position.y;
    const double bounds = BOUNDS + w->margin;
    if (fabs(*at) <= bounds || w->is_dead) {
        return;
    }
    const bw_edges *const edges = &type_of(w)->traits.edges;
    const uint32_t side = 1u << (2 * axis + (*at > 0 ? 1 : 0));
    const double across = copysign(2 * bounds, *at);
    if (((edges->wrap | edges->reflect) & side) == 0 || w->edges++ >= edges->count) {
        die(w, BW_DEATH_BOUNDS);
        return;
    }
    if ((edges->wrap & side) != 0) {
        *at -= across;
        *(axis == 0 ? &w->origin.x : &w->origin.y) -= across;
    } else {
        *at = across - *at;
        *(axis == 0 ? &w->velocity.x : &w->velocity.y) *= -1;
    }
    w->is_leaf = false;
    set_off(w, 1u << BW_TRIGGER_EDGE);
}

static double damage_of(const walker *w) {
    const bw_falloff *const falloff = &type_of(w)->traits.falloff;
    const double measure =
        falloff->by == BW_MEASURE_AGE ? w->age : d3_distance(w->position, w->origin);
    const double share =
        fmin(fmax((measure - falloff->from) / (falloff->to - falloff->from), 0), 1);
    return 1 + (falloff->keep - 1) * share;
}

static void bounce(walker *w, uint32_t target) {
    const scenario_target *const wall = &w->scene->targets[target];
    const dvec3 normal = d3_unit(offset_of(w, target));
    const double closing = fmin(d3_dot(d3_sub(w->velocity, wall->velocity), normal), 0);
    w->velocity = d3_sub(w->velocity, d3_scale(normal, 2 * closing));
    w->is_leaf = false;
    if (type_of(w)->def.bounce.parried_by != 0) {
        w->shooter = target;
        w->team = wall->def.team;
        memset(w->of, 0, sizeof w->of);
    }
    set_off(w, 1u << BW_TRIGGER_HIT | 1u << BW_TRIGGER_BOUNCE);
    const double depth = fmax(type_of(w)->def.radius - gap_to(w, target), 0);
    w->position = d3_add(w->position, d3_scale(normal, depth + 1e-9));
}

static void check_target(walker *w, uint32_t i) {
    const scenario_target *const target = &w->scene->targets[i];
    memory *const of = &w->of[i];
    const double gap = gap_to(w, i) - type_of(w)->def.radius;
    if (gap + target->def.shape.radius < target->def.graze_radius && !of->is_done_grazing &&
        w->time >= of->next_graze) {
        note(w->result, GRAZE, (event){w->type, i, w->time, 0});
        of->next_graze = w->time + target->def.graze_every - DT / 2;
        of->is_done_grazing = target->def.graze_every == 0;
        set_off(w, 1u << BW_TRIGGER_GRAZE);
    }
    of->is_inside &= gap < 0 || gap_to(w, i) < of->radius;
    if (gap >= 0 || of->is_inside || w->is_dead ||
        w->time < target->invulnerable + w->margin / 10) {
        return;
    }
    const bw_bullet_def *const def = &type_of(w)->def;
    const bool is_wall = target->def.groups == WALLS;
    note(w->result, HIT, (event){w->type, i, w->time, is_wall ? 0 : damage_of(w)});
    of->is_done_grazing = true;
    of->is_inside = !is_wall;
    of->radius = def->radius;
    if (is_wall ? w->bounces++ >= def->bounce.count : w->pierces++ >= def->pierce.count) {
        die(w, BW_DEATH_HIT);
        return;
    }
    if (is_wall) {
        bounce(w, i);
    } else {
        set_off(w, 1u << BW_TRIGGER_HIT);
    }
}

void scenario_reference(const scenario *scene, uint32_t shot, double margin, fate *result) {
    const scenario_shot *const from = &scene->shots[shot];
    walker w = {.scene = scene,
                .result = memset(result, 0, sizeof *result),
                .margin = margin,
                .type = from->type,
                .team = from->shot.team,
                .shooter = TARGETS,
                .is_leaf = shot < LEAVES,
                .position = widen(from->shot.position),
                .velocity = widen(from->shot.velocity),
                .origin = widen(from->shot.position)};
    check_changes(&w);
    while (!w.is_dead && w.time < SECONDS - DT / 2) {
        move(&w);
        check_changes(&w);
        check_edge(&w, 0);
        check_edge(&w, 1);
        for (uint32_t i = 0; i < TARGETS && !w.is_dead; i++) {
            if (meets(&w, i, SHIPS | WALLS)) {
                check_target(&w, i);
            }
        }
    }
    result->type = w.type;
    result->position = w.position;
}
