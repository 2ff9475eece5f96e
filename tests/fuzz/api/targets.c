// Calls that make, move and remove targets and their parts, and cast against them.
#include "../fuzz.h"
#include "host.h"

#include <math.h>

bw_shape take_shape(host *h) {
    bw_shape shape = {.kind = take_count(&h->in, BW_SHAPE_HOST + 1)};
    shape.radius = (float)take_size(&h->in, 2.0);
    if (shape.kind == BW_SHAPE_BOX) {
        shape.size = (bw_vec3){shape.radius, (float)take_size(&h->in, 8.0), 4.0f};
    } else if (shape.kind == BW_SHAPE_CAPSULE) {
        shape.from = take_vec3(&h->in, 2.0);
        shape.to = take_vec3(&h->in, 2.0);
    } else if (shape.kind == BW_SHAPE_PLANE) {
        shape.normal = take_vec3(&h->in, 1.0);
    } else if (shape.kind == BW_SHAPE_MESH) {
        take_id(h, &h->meshes, &shape.mesh);
    }
    shape.hollow = take_chance(&h->in, 8);
    return shape;
}

static void create_target(host *h) {
    static const field fields[] = {{offsetof(bw_target_def, groups), WORD, 4},
                                   {offsetof(bw_target_def, team), WORD, 3},
                                   {offsetof(bw_target_def, health), FLOAT, 8},
                                   {offsetof(bw_target_def, scale), FLOAT, 4},
                                   {offsetof(bw_target_def, graze_radius), FLOAT, 4},
                                   {offsetof(bw_target_def, graze_on_entry), WORD, 2},
                                   {offsetof(bw_target_def, graze_every), FLOAT, 0.25},
                                   {offsetof(bw_target_def, recovery), FLOAT, 0.5}};
    bw_target_def def = bw_target_def_default();
    def.shape = take_shape(h);
    def.transform = take_transform(&h->in);
    take_fields(&h->in, &def, fields, COUNT_OF(fields), 5);
    const bw_target_id id = bw_target_create(h->world, &def);
    keep_id(&h->targets, &id);
}

static void create_part(host *h) {
    static const field fields[] = {{offsetof(bw_part_def, groups), WORD, 4},
                                   {offsetof(bw_part_def, scale), FLOAT, 4},
                                   {offsetof(bw_part_def, damage_share), FLOAT, 2}};
    bw_part_def def = bw_part_def_default();
    def.shape = take_shape(h);
    def.transform = take_transform(&h->in);
    def.health = take_chance(&h->in, 2) ? (float)take_size(&h->in, 8.0) : BW_UNBREAKABLE;
    take_fields(&h->in, &def, fields, COUNT_OF(fields), 2);
    const bw_part_id id = bw_part_create(h->world, take_target(h), &def);
    keep_id(&h->parts, &id);
}

static void move_target(host *h) {
    const bw_target_id target = take_target(h);
    const bw_transform transform = take_transform(&h->in);
    switch (take_below(&h->in, 3)) {
    case 0:
        bw_target_move(h->world, target, transform);
        break;
    case 1:
        bw_target_teleport(h->world, target, transform);
        break;
    default: {
        const bw_target_id pair[] = {target, take_target(h)};
        const bw_transform transforms[] = {transform, take_transform(&h->in)};
        bw_targets_move(h->world, pair, COUNT_OF(pair), &transforms[0].position, sizeof transform,
                        &transforms[0].rotation, sizeof transform);
    }
    }
}

static void change_target(host *h) {
    const bw_target_id target = take_target(h);
    switch (take_below(&h->in, 4)) {
    case 0:
        bw_target_remove(h->world, target);
        break;
    case 2:
        bw_target_set_invulnerable(h->world, target, take_size(&h->in, 0.5));
        break;
    case 1:
        bw_target_set_enabled(h->world, target, take_count(&h->in, 3));
        break;
    default:
        bw_target_set_health(h->world, target, (float)take_size(&h->in, 8.0));
    }
}

static void change_part(host *h) {
    const bw_part_id part = take_part(h);
    switch (take_below(&h->in, 4)) {
    case 0:
        bw_part_remove(h->world, part);
        break;
    case 1:
        bw_part_set_health(h->world, part, (float)take_size(&h->in, 8.0));
        break;
    default:
        bw_part_move(h->world, part, take_transform(&h->in));
    }
}

static void reshape_target(host *h) {
    const bw_target_id target = take_target(h);
    const bw_shape shape = take_shape(h);
    switch (take_below(&h->in, 6)) {
    case 0:
        bw_target_set_shape(h->world, target, &shape);
        break;
    case 1:
        bw_target_set_groups(h->world, target, take_count(&h->in, 4));
        break;
    case 2:
        bw_target_set_team(h->world, target, take_count(&h->in, 3));
        break;
    case 3:
        bw_target_set_graze_radius(h->world, target, shape.radius);
        break;
    case 4:
        bw_target_set_recovery(h->world, target, shape.radius);
        break;
    default:
        bw_target_set_scale(h->world, target, shape.radius);
    }
}

static void reshape_part(host *h) {
    const bw_part_id part = take_part(h);
    const bw_shape shape = take_shape(h);
    switch (take_below(&h->in, 5)) {
    case 0:
        bw_part_set_shape(h->world, part, &shape);
        break;
    case 1:
        bw_part_set_groups(h->world, part, take_count(&h->in, 4));
        break;
    case 2:
        bw_part_set_damage_share(h->world, part, shape.radius);
        break;
    case 3:
        bw_part_teleport(h->world, part, take_transform(&h->in));
        break;
    default:
        bw_part_set_scale(h->world, part, shape.radius);
    }
}

static void read_target(host *h) {
    bw_target_state state;
    if (bw_target_get(h->world, take_target(h), &state) == BW_OK) {
        REQUIRE(is_finite(state.velocity) && is_finite(state.bounds_center));
        REQUIRE(isfinite(state.damage) && isfinite(state.health) && state.bounds_radius >= 0.0f);
    }
}

static void cast(host *h) {
    const bw_vec3 from = take_vec3(&h->in, 8.0);
    bw_cast ray = bw_cast_default(from, take_vec3(&h->in, 8.0));
    ray.radius = (float)take_size(&h->in, 1.0);
    ray.steps_ago = take_chance(&h->in, 2) ? (float)take_size(&h->in, 2.0) : 0.0f;
    bw_cast_hit hit;
    if (bw_world_cast(h->world, &ray, &hit) == BW_OK && hit.target.generation != 0) {
        REQUIRE(bw_target_is_alive(h->world, hit.target));
        REQUIRE(hit.fraction >= 0.0f && hit.fraction <= 1.0f);
        REQUIRE(is_finite(hit.point) && is_finite(hit.normal));
        digest(h, &hit.point, sizeof hit.point);
    }
}

const call target_calls[] = {
    {create_target, 8},  {create_part, 3},  {move_target, 8}, {change_target, 3}, {change_part, 3},
    {reshape_target, 3}, {reshape_part, 2}, {read_target, 1}, {cast, 1},          {NULL, 0},
};
