// Lets bullets hit Godot's own bodies and tile maps, by answering the library's cast hook.
#include "bodies.h"

#include <bulletweave/definitions.h>
#include <bulletweave/targets.h>

/// The radius of a layer's target. A float has no use for positions beyond it.
#define REACH 1e6f

/// How much wider, as a share, the ball is that looks for what a sweep has just touched.
#define SKIN 0.02f

/// The engine's sweep halves its path only eight times, which is coarse for a beam or a fast
/// bullet.
enum { MAX_SWEEPS = 4 };

static gd_value server(const bodies *self) {
    return gd_singleton(self->space->is_2d ? "PhysicsServer2D" : "PhysicsServer3D");
}

static bw_vec3 along(const bw_host_cast *cast, float fraction) {
    return to_bw(glms_vec3_lerp(from_bw(cast->from), from_bw(cast->to), fraction));
}

static void place_ball(const bodies *self, bw_vec3 center, float radius, bw_vec3 motion) {
    const gd_value origin = point_out(self->space, center);
    GD_CALL(server(self), "shape_set_data", self->ball,
            gd_float((double)(radius * self->space->scale)));
    GD_CALL(self->sweep, "set_transform",
            self->space->is_2d ? GD_MAKE(TRANSFORM2D, gd_float(0.0), origin)
                               : GD_MAKE(TRANSFORM3D, gd_empty(GD(BASIS)), origin));
    GD_CALL(self->sweep, "set_motion", vector_out(self->space, motion));
}

static void answer(const bodies *self, bw_host_cast *cast, gd_value contact, const char *point) {
    cast->hit = true;
    cast->part_user_data = (uint64_t)gd_to_int(gd_get(contact, "collider_id"));
    cast->point = point_in(self->space, gd_get(contact, point));
    cast->normal =
        to_bw(glms_vec3_normalize(from_bw(vector_in(self->space, gd_get(contact, "normal")))));
}

static void cast_ray(const bodies *self, gd_value physics, bw_host_cast *cast, float length) {
    GD_CALL(self->ray, "set_collision_mask", gd_int((int64_t)cast->target_user_data));
    GD_CALL(self->ray, "set_from", point_out(self->space, cast->from));
    GD_CALL(self->ray, "set_to", point_out(self->space, cast->to));
    const gd_value contact = GD_CALL(physics, "intersect_ray", self->ray);
    if (gd_true(contact)) {
        answer(self, cast, contact, "position");
        const float distance = glms_vec3_distance(from_bw(cast->from), from_bw(cast->point));
        cast->fraction = glm_min(distance / length, 1.0f);
    }
}

/// Answers with what a ball at `fraction` of the way overlaps, unless the bullet is leaving that.
static bool touch(const bodies *self, gd_value physics, bw_host_cast *cast, float fraction,
                  float radius) {
    place_ball(self, along(cast, fraction), radius, (bw_vec3){0});
    const gd_value contact = GD_CALL(physics, "get_rest_info", self->sweep);
    if (gd_true(contact)) {
        answer(self, cast, contact, "point");
        const vec3s motion = glms_vec3_sub(from_bw(cast->to), from_bw(cast->from));
        cast->hit = glms_vec3_dot(motion, from_bw(cast->normal)) <= 0.0f;
    }
    return cast->hit;
}

/// Narrows the fractions between which the ball first touches something. False if it does not.
static bool sweep(const bodies *self, gd_value physics, const bw_host_cast *cast, float *clear,
                  float *blocked) {
    const bw_vec3 start = along(cast, *clear);
    place_ball(self, start, cast->radius,
               to_bw(glms_vec3_sub(from_bw(along(cast, *blocked)), from_bw(start))));
    const gd_value shares = GD_CALL(physics, "cast_motion", self->sweep);
    const float safe = (float)gd_to_float(gd_at(shares, 0));
    const float span = *blocked - *clear;
    if (safe < 1.0f) {
        *blocked = *clear + span * (float)gd_to_float(gd_at(shares, 1));
        *clear += span * safe;
    }
    return safe < 1.0f;
}

static void cast_ball(const bodies *self, gd_value physics, bw_host_cast *cast, float length) {
    // Most bullets are near nothing, and one query about the whole path settles those.
    GD_CALL(self->sweep, "set_collision_mask", gd_int((int64_t)cast->target_user_data));
    place_ball(self, along(cast, 0.5f), cast->radius + length / 2, (bw_vec3){0});
    if (!gd_true(GD_CALL(physics, "intersect_shape", self->sweep, gd_int(1)))) {
        return;
    }
    // The engine's sweep passes over whatever it starts in.
    if (touch(self, physics, cast, 0.0f, cast->radius)) {
        return;
    }
    float clear = 0.0f;
    float blocked = 1.0f;
    if (sweep(self, physics, cast, &clear, &blocked)) {
        for (int i = 1; i < MAX_SWEEPS && (blocked - clear) * length > SKIN * cast->radius; i++) {
            sweep(self, physics, cast, &clear, &blocked);
        }
        cast->fraction = clear;
        touch(self, physics, cast, blocked, cast->radius * (1.0f + SKIN));
    }
    // A ball that leaves one wall of a corner can still run into the other, which may be the same
    // body. Its centre's ray finds that.
    if (!cast->hit && length > 0.0f) {
        cast_ray(self, physics, cast, length);
    }
}

static void cast_all(void *context, bw_host_cast *casts, uint32_t count) {
    const bodies *self = context;
    const gd_value node = gd_object(self->node);
    if (!gd_true(gd_call(node, "is_inside_tree"))) {
        return;
    }
    const gd_value physics =
        gd_call(gd_call(node, self->space->is_2d ? "get_world_2d" : "get_world_3d"),
                "get_direct_space_state");
    for (uint32_t i = 0; gd_true(physics) && i < count; i++) {
        const gd_scope scope = gd_open();
        const float length = glms_vec3_distance(from_bw(casts[i].from), from_bw(casts[i].to));
        if (casts[i].radius > 0.0f) {
            cast_ball(self, physics, &casts[i], length);
        } else if (length > 0.0f) {
            cast_ray(self, physics, &casts[i], length);
        }
        gd_close(scope);
    }
}

static const char *layer_name(bool is_2d, int number) {
    const char *setting = gd_format("layer_names/%dd_physics/layer_%d", is_2d ? 2 : 3, number);
    const gd_value name =
        GD_CALL(gd_singleton("ProjectSettings"), "get_setting", gd_string(setting));
    return gd_true(name) ? gd_text(name) : gd_format("layer_%d", number);
}

enum { LAYER_COUNT = 32 };

/// Finds the target of each layer in `mask`, and removes those of other layers.
static void keep_layers(bw_world *world, uint32_t mask, bw_target_id kept[LAYER_COUNT]) {
    const size_t count = bw_targets_list(world, NULL, 0);
    bw_target_id *targets = gd_scratch(count, sizeof *targets);
    bw_targets_list(world, targets, count);
    for (size_t i = 0; i < count; i++) {
        bw_target_state state;
        if (bw_target_get(world, targets[i], &state) != BW_OK ||
            state.shape.kind != BW_SHAPE_HOST) {
            continue;
        }
        int layer = 0;
        while (layer < LAYER_COUNT && state.user_data != 1u << layer) {
            layer++;
        }
        if (layer < LAYER_COUNT && mask >> layer & 1) {
            kept[layer] = targets[i];
        } else {
            bw_target_remove(world, targets[i]);
        }
    }
}

void bodies_match_layers(const bodies *self, bw_world *world) {
    bw_target_id kept[LAYER_COUNT] = {0};
    keep_layers(world, self->mask, kept);
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        if (self->mask >> layer & 1) {
            bw_target_def def = bw_target_def_default();
            def.shape = bw_shape_host(REACH);
            def.groups = bw_group_create(world, layer_name(self->space->is_2d, layer + 1));
            def.user_data = 1u << layer;
            if (kept[layer].generation != 0) {
                bw_target_set_groups(world, kept[layer], def.groups);
            } else {
                bw_target_create(world, &def);
            }
        }
    }
}

void bodies_open(bodies *self, bw_world *world, const world_space *space, GDExtensionObjectPtr node,
                 uint32_t mask) {
    if (mask == 0) {
        return;
    }
    const bool is_2d = space->is_2d;
    *self = (bodies){.space = space, .node = node, .mask = mask};
    gd_keep(&self->ball,
            gd_call(server(self), is_2d ? "circle_shape_create" : "sphere_shape_create"));
    gd_keep(&self->sweep, gd_new(gd_format("PhysicsShapeQueryParameters%dD", is_2d ? 2 : 3)));
    gd_keep(&self->ray, gd_new(gd_format("PhysicsRayQueryParameters%dD", is_2d ? 2 : 3)));
    gd_set(self->sweep, "shape_rid", self->ball);
    bodies_match_layers(self, world);
    bw_world_set_hooks(world, &(bw_hooks){.cast = cast_all, .context = self});
}

void bodies_close(bodies *self) {
    if (self->space) {
        GD_CALL(server(self), "free_rid", self->ball);
    }
    gd_keep(&self->ball, GD_NULL);
    gd_keep(&self->sweep, GD_NULL);
    gd_keep(&self->ray, GD_NULL);
    self->space = NULL;
    self->mask = 0;
}
