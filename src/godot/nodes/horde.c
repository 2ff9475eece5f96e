// A world's methods for targets without nodes, which a script moves by the thousand, and for casts.
#include "binding/fields.h"
#include "methods.h"
#include "target.h"

static gd_value add_targets(void *instance, const gd_value *arguments) {
    enum { GROUPS, TEAM, HEALTH, OPTION_COUNT };
    static const gd_field fields[] = {
        {"hit_groups", GD(PACKED_STRING_ARRAY)}, {"team", GD(INT)}, {"health", GD(FLOAT)}, {0}};
    world_node *self = world_ready(instance);
    gd_value options[OPTION_COUNT];
    if (!self || !gd_read_options(arguments[2], fields, self->base.is_2d, options)) {
        return GD_NULL;
    }
    const placement place = space_place(&self->space, GD_NULL);
    const shape_outline outline = read_outline(arguments[0], place.stretch);
    if (outline.shape.kind == BW_SHAPE_NONE || outline.shape.kind == BW_SHAPE_MESH ||
        glms_vec3_norm2(outline.offset) > 0.0f) {
        gd_error("add_targets takes a circle, a sphere, a rectangle, a box, a capsule, or a "
                 "boundary whose distance is 0");
        return GD_NULL;
    }
    bw_target_def def = bw_target_def_default();
    def.shape = outline.shape;
    def.transform = place.pose;
    def.groups = simulation_groups(&self->sim, options[GROUPS], def.groups);
    def.team = to_count(options[TEAM]);
    def.health = gd_is_null(options[HEALTH]) ? def.health : (float)gd_to_float(options[HEALTH]);

    const size_t count = gd_size(arguments[1]);
    const bw_vec3 *positions = unpack_vectors(arguments[1], self->space.to_world, 1.0f);
    bw_target_id *ids = gd_scratch(count, sizeof *ids);
    for (size_t i = 0; i < count; i++) {
        def.transform.position = positions[i];
        ids[i] = bw_target_create(self->sim.world, &def);
        if (ids[i].generation == 0) {
            while (i-- > 0) {
                bw_target_remove(self->sim.world, ids[i]);
            }
            return GD_NULL;
        }
    }
    return pack_ids(ids, count);
}

static gd_value move_targets(void *instance, const gd_value *arguments) {
    world_node *self = world_ready(instance);
    if (self && are_paired(arguments[0], arguments[1])) {
        bw_targets_move(self->sim.world, unpack_ids(arguments[0]), gd_size(arguments[0]),
                        unpack_vectors(arguments[1], self->space.to_world, 1.0f), 0, NULL, 0);
    }
    return GD_NULL;
}

static gd_value remove_targets(void *instance, const gd_value *arguments) {
    world_node *self = world_ready(instance);
    const bw_target_id *ids = unpack_ids(arguments[0]);
    for (size_t i = 0, count = self ? gd_size(arguments[0]) : 0; i < count; i++) {
        if (gd_true(world_target_node(self, ids[i]))) {
            gd_error("remove_targets was given the id of a node; free or disable the node instead");
        } else if (bw_target_is_alive(self->sim.world, ids[i])) {
            bw_target_remove(self->sim.world, ids[i]);
        }
    }
    return GD_NULL;
}

static gd_value cast(void *instance, const gd_value *arguments) {
    enum { RADIUS, GROUPS, TEAM, SHOOTER, OPTION_COUNT };
    static const gd_field fields[] = {{"radius", GD(FLOAT)},
                                      {"hit_groups", GD(PACKED_STRING_ARRAY)},
                                      {"team", GD(INT)},
                                      {"shooter", TARGET_OR_ID},
                                      {0}};
    world_node *self = world_ready(instance);
    gd_value options[OPTION_COUNT];
    if (!self || !gd_read_options(arguments[2], fields, self->base.is_2d, options)) {
        return GD_NULL;
    }
    const world_space *space = &self->space;
    bw_cast path = bw_cast_default(point_in(space, arguments[0]), point_in(space, arguments[1]));
    path.radius = (float)gd_to_float(options[RADIUS]) / space->scale;
    path.groups = simulation_groups(&self->sim, options[GROUPS], path.groups);
    path.team = to_count(options[TEAM]);
    path.shooter = target_id_of(self, options[SHOOTER]);
    bw_cast_hit hit;
    const gd_value result = gd_empty(GD(DICTIONARY));
    if (bw_world_cast(self->sim.world, &path, &hit) == BW_OK && hit.target.generation != 0) {
        gd_set(result, "target", gd_int(PACK_ID(hit.target)));
        gd_set(result, "node", world_hit_node(self, hit.target, hit.part_user_data));
        gd_set(result, "position", point_out(space, hit.point));
        gd_set(result, "normal", direction_out(space, hit.normal));
    }
    return result;
}

const gd_method horde_methods[] = {
    {"add_targets",
     add_targets,
     GD(PACKED_INT64_ARRAY),
     {{"shape", GD(OBJECT), GD_HINT_RESOURCE, "Shape#D"},
      {"positions", GD_VECTORS},
      {"options", GD(DICTIONARY)}},
     "Adds a target without a node at each position, all or none, and returns their ids. The "
     "options are [code]hit_groups[/code], [code]team[/code] and [code]health[/code], without "
     "which they never break."},
    {"move_targets",
     move_targets,
     GD(NIL),
     {{"targets", GD(PACKED_INT64_ARRAY)}, {"positions", GD_VECTORS}},
     "Moves targets from [method add_targets] to these positions during the next step."},
    {"remove_targets",
     remove_targets,
     GD(NIL),
     {{"targets", GD(PACKED_INT64_ARRAY)}},
     "Removes targets from [method add_targets]."},
    {"cast",
     cast,
     GD(DICTIONARY),
     {{"from", GD_VECTOR}, {"to", GD_VECTOR}, {"options", GD(DICTIONARY)}},
     "The first target along a ray: its [code]target[/code] id, [code]node[/code], "
     "[code]position[/code] and [code]normal[/code]. Empty if there is none. The options are the "
     "ray's [code]radius[/code], the [code]hit_groups[/code] to look in, and a [code]team[/code] "
     "and a [code]shooter[/code] to pass through."},
    {0},
};
