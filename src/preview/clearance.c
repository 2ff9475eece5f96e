// Measures how near a player came to being hit.
#include "clearance.h"

#include "base/maths.h"

#include <bulletweave/bulletweave.h>
#include <stdlib.h>

enum { MAX_BEAMS = 4096, MAX_PARTS = 1024 };

static double distance_to_segment(bw_vec point, bw_vec from, bw_vec to) {
    const bw_vec run = bw_sub(to, from);
    const double along = bw_dot(bw_sub(point, from), run) / (bw_dot(run, run) + 1e-30);
    return bw_length(bw_sub(point, bw_add_scaled(from, run, bw_clamp(along, 0.0, 1.0))));
}

/// From a point to the parallelogram that a capsule's axis covers as its centre moves.
static double distance_to_swept(bw_vec point, bw_vec from, bw_vec to, bw_vec arm) {
    const bw_vec corners[] = {bw_sub(from, arm), bw_add(from, arm), bw_add(to, arm),
                              bw_sub(to, arm)};
    const bw_vec normal = bw_cross(arm, bw_sub(to, from));
    double nearest = INFINITY;
    bool is_over = true;
    for (int i = 0; i < 4; i++) {
        const bw_vec next = corners[(i + 1) % 4];
        nearest = bw_min(nearest, distance_to_segment(point, corners[i], next));
        is_over &=
            bw_dot(bw_cross(bw_sub(next, corners[i]), bw_sub(point, corners[i])), normal) > 0;
    }
    return is_over ? bw_min(fabs(bw_dot(bw_sub(point, from), normal)) / bw_length(normal), nearest)
                   : nearest;
}

static bool can_hit(uint32_t groups, uint32_t team, const bw_target_state *target) {
    return (groups & target->groups) && (team == 0 || team != target->team);
}

/// Lists in the gauge the bullets within `reach` of `center`, and returns how many there are.
static size_t find_bullets(clearance_gauge *gauge, bw_world *world, bw_vec3 center, double reach) {
    const size_t alive = bw_world_stats(world).bullets;
    if (alive > gauge->capacity) {
        free(gauge->bullets);
        gauge->bullets = malloc(2 * alive * sizeof *gauge->bullets);
        gauge->capacity = gauge->bullets ? 2 * alive : 0;
        gauge->has_failed |= !gauge->bullets;
    }
    bw_filter near = bw_filter_default();
    if (reach < BW_MAX_MAGNITUDE) {
        near.region = bw_shape_sphere((float)reach);
        near.transform.position = center;
    }
    return gauge->bullets ? bw_bullets_find(world, &near, gauge->bullets, NULL, gauge->capacity)
                          : 0;
}

/// Each bullet is traced back through the step along its velocity, as the player sees it.
static double to_bullets(clearance_gauge *gauge, bw_world *world, const bw_target_state *target,
                         double dt, double limit) {
    const double reach = limit + target->bounds_radius + gauge->fastest * dt;
    const size_t count = find_bullets(gauge, world, target->bounds_center, reach);
    double nearest = INFINITY;
    bw_bullet_def type = {0};
    bw_bullet_type_id type_id = {0};
    for (size_t i = 0; i < count; i++) {
        bw_bullet_state bullet = {0};
        (void)bw_bullet_get(world, gauge->bullets[i], &bullet);
        if (i == 0 || bullet.type.index != type_id.index) {
            type_id = bullet.type;
            (void)bw_bullet_type_get(world, type_id, &type);
        }
        if (can_hit(type.hurts | type.stopped_by, bullet.team, target)) {
            const bw_vec velocity =
                bw_sub(bw_vec_from(bullet.velocity), bw_vec_from(target->velocity));
            const bw_vec arm = bw_scale(bw_vec_from(bullet.heading), 0.5 * bullet.hitbox_length);
            const bw_vec end = bw_vec_from(bullet.position);
            const bw_vec start = bw_add_scaled(end, velocity, -bw_min(dt, bullet.age));
            const double distance =
                distance_to_swept(bw_vec_from(target->bounds_center), start, end, arm);
            nearest = bw_min(nearest, distance - bullet.radius);
            gauge->fastest = bw_max(gauge->fastest, bw_length(velocity));
        }
    }
    gauge->examined += count;
    return nearest;
}

static double to_beams(clearance_gauge *gauge, bw_world *world, const bw_target_state *target) {
    bw_beam_id beams[MAX_BEAMS];
    const size_t count = bw_beams_list(world, beams, MAX_BEAMS);
    double nearest = INFINITY;
    for (size_t i = 0; i < count && i < MAX_BEAMS; i++) {
        bw_beam_state beam;
        bw_vec3 points[BW_MAX_BEAM_POINTS];
        const bool is_danger = bw_beam_get(world, beams[i], &beam) == BW_OK && beam.burning &&
                               can_hit(beam.def.hurts, beam.team, target);
        const size_t length =
            is_danger ? bw_beam_points(world, beams[i], points, BW_MAX_BEAM_POINTS) : 0;
        for (size_t k = 1; k < length; k++) {
            const double distance =
                distance_to_segment(bw_vec_from(target->bounds_center), bw_vec_from(points[k - 1]),
                                    bw_vec_from(points[k]));
            nearest = bw_min(nearest, distance - beam.def.radius);
        }
    }
    gauge->examined += count;
    return nearest;
}

static double to_blasts(bw_world *world, const bw_target_state *target) {
    const bw_events events = bw_world_events(world);
    double nearest = INFINITY;
    for (uint32_t i = 0; i < events.explosion_count; i++) {
        const bw_explosion_event *blast = &events.explosions[i];
        const bw_vec away =
            bw_sub(bw_vec_from(blast->position), bw_vec_from(target->bounds_center));
        bw_bullet_def type;
        if (bw_bullet_type_get(world, blast->type, &type) == BW_OK &&
            can_hit(type.hurts, 0, target)) {
            nearest = bw_min(nearest, bw_length(away) - blast->radius);
        }
    }
    return nearest;
}

/// The groups of a target, with those that its parts have of their own.
static uint32_t groups_of(bw_world *world, bw_target_id id, const bw_target_state *target) {
    bw_part_id parts[MAX_PARTS];
    const size_t count = bw_target_parts(world, id, parts, MAX_PARTS);
    uint32_t groups = target->shape.kind != BW_SHAPE_NONE ? target->groups : 0;
    for (size_t i = 0; i < count && i < MAX_PARTS; i++) {
        bw_part_state part = {0};
        (void)bw_part_get(world, parts[i], &part);
        groups |= part.groups != 0 ? part.groups : target->groups;
    }
    return groups;
}

double clearance_measure(clearance_gauge *gauge, const player *steered, double dt, double limit) {
    bw_world *world = steered->world;
    bw_target_state target = {0};
    (void)bw_target_get(world, steered->target, &target);
    gauge->examined = 0;
    if (target.invulnerable > 0.0F) {
        return INFINITY;
    }
    target.groups = groups_of(world, steered->target, &target);
    const double bullets =
        to_bullets(gauge, world, &target, dt * bw_world_time_scale(world), limit);
    const double others = bw_min(to_beams(gauge, world, &target), to_blasts(world, &target));
    return bw_max(bw_min(bullets, others) - target.bounds_radius, 0.0);
}
