// Opens and closes the simulation of a world node, from its properties.
#include "world_state.h"

#include <stdlib.h>
#include <string.h>

static void set_bounds(bw_world_def *def, const world_node *self) {
    const gd_value box = gd_call(self->bounds, "abs");
    const vec3s start = read_vector(gd_get(box, "position"));
    const vec3s end = read_vector(gd_get(box, "end"));
    def->has_bounds = gd_true(gd_call(box, self->base.is_2d ? "has_area" : "has_volume"));
    def->bounds_min = to_bw(start);
    def->bounds_max = to_bw(end);
    if (self->base.is_2d) {
        const float unit = self->space.unit;
        const float depth = (float)BW_MAX_MAGNITUDE;
        def->bounds_min = (bw_vec3){start.raw[0] / unit, -end.raw[1] / unit, -depth};
        def->bounds_max = (bw_vec3){end.raw[0] / unit, -start.raw[1] / unit, depth};
    }
}

static bool open_world(world_node *self) {
    if (!(self->space.unit > 0.0f)) {
        return GD_ERROR("pixels_per_unit is %g, but must be above 0", (double)self->space.unit);
    }
    bw_world_def def = bw_world_def_default();
    def.max_bullets = to_count(self->max_bullets);
    def.max_targets = def.max_emitters = to_count(self->max_targets);
    def.when_full = gd_true(self->recycle) ? BW_FULL_RECYCLE : BW_FULL_REFUSE;
    def.seed = (uint64_t)gd_to_int(self->seed);
    if (!self->base.is_2d) {
        def.forward = (bw_vec3){0, 0, -1};
        def.up = (bw_vec3){0, 1, 0};
    }
    set_bounds(&def, self);
    if (!simulation_open(&self->sim, def, to_count(self->max_trails), to_count(self->threads))) {
        return false;
    }
    self->owners = gd_grow(NULL, def.max_targets, sizeof(member *));
    world_forget_owners(self);
    bodies_open(&self->bodies, self->sim.world, &self->space, self->base.object,
                (uint32_t)gd_to_int(self->collision_mask));
    world_install_files(self);
    return true;
}

world_node *world_ready(void *instance) {
    world_node *self = instance;
    const float unit = self->base.is_2d ? (float)gd_to_float(self->pixels_per_unit) : 1.0f;
    self->space = space_of(gd_self(self), self->base.is_2d, unit);
    if (!self->sim.world && !self->has_failed) {
        self->has_failed = !open_world(self);
    }
    return self->sim.world ? self : NULL;
}

void world_install_files(world_node *self) {
    for (size_t i = 0; i < self->sim.file_count; i++) {
        simulation_install(&self->sim, self->sim.files[i].resource);
    }
    for (size_t i = 0, count = gd_size(self->files); i < count; i++) {
        simulation_install(&self->sim, gd_at(self->files, i));
    }
}

void world_close(void *instance) {
    world_node *self = instance;
    for (int role = 0; self->sim.world && role < ROLE_COUNT; role++) {
        EACH_MEMBER(node, self, role) {
            node->kind->withdraw(node);
        }
    }
    picture_clear(&self->picture);
    bodies_close(&self->bodies);
    simulation_close(&self->sim);
    free(self->owners);
    self->owners = NULL;
    self->has_failed = false;
}

gd_value world_target_node(const world_node *self, bw_target_id target) {
    const bool has_node = bw_target_is_alive(self->sim.world, target) && self->owners[target.index];
    return has_node ? gd_self(self->owners[target.index]) : GD_NULL;
}

gd_value world_hit_node(const world_node *self, bw_target_id target, uint64_t part_user_data) {
    return part_user_data != 0 ? gd_object(gd.object_get_instance_from_id(part_user_data))
                               : world_target_node(self, target);
}

void world_forget_owners(world_node *self) {
    memset(self->owners, 0, to_count(self->max_targets) * sizeof(member *));
}

bool is_connected(gd_value object, const char *signal) {
    return !gd_is_null(object) && gd_true(GD_CALL(object, "has_connections", gd_name(signal)));
}

void queue_signal(gd_value signals, gd_value object, const char *name, gd_value event) {
    GD_CALL(signals, "append", GD_ARRAY(object, gd_name(name), event));
}
