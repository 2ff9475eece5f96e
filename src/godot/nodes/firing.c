// A world's methods for firing attacks and bullets, and for the parameters that attacks read.
#include "firing.h"
#include "binding/fields.h"
#include "event.h"
#include "methods.h"
#include "target.h"

/// A script's screen lies as the 2D screen does, or in 3D on the ground with its top forward.
static int64_t start_bulletml(simulation *sim, int64_t pattern, const launch *how) {
    const bw_transform turn = {.rotation = how->fire.transform.rotation};
    bw_bulletml_start_def def = bw_bulletml_start_def_default();
    def.position = how->fire.transform.position;
    def.right = offset_pose(turn, GLMS_XUP).position;
    def.down = offset_pose(turn, how->is_2d ? (vec3s){{0, -1, 0}} : GLMS_ZUP).position;
    def.scale = how->bulletml_scale;
    def.rank = how->rank;
    def.target = how->fire.target;
    def.shooter = how->fire.shooter;
    def.team = how->fire.team;
    def.user_data = how->fire.user_data;
    const bw_bulletml_emitter_id run =
        bw_bulletml_start(sim->runner, UNPACK_ID(bw_bulletml_pattern_id, pattern), &def);
    return PACK_ID(run);
}

attack_ref start_attack(simulation *sim, attack_ref attack, const launch *how) {
    if (attack.kind == BW_FILE_BULLETML) {
        attack.id = start_bulletml(sim, attack.id, how);
    } else if (attack.kind == BW_FILE_EMITTERS) {
        const bw_emitter_id run =
            bw_emitter_start(sim->world, UNPACK_ID(bw_emitter_type_id, attack.id), &how->fire);
        attack.id = PACK_ID(run);
    } else {
        const bw_attack_id run =
            bw_attack_fire(sim->world, UNPACK_ID(bw_pattern_id, attack.id), &how->fire);
        attack.id = PACK_ID(run);
    }
    return attack;
}

static bool read_launch(const world_node *self, gd_value given, launch *how) {
    enum { TARGET, SHOOTER, TEAM, USER_DATA, OPTION_COUNT };
    static const gd_field fields[] = {{"target", TARGET_OR_ID},
                                      {"shooter", TARGET_OR_ID},
                                      {"team", GD(INT)},
                                      {"user_data", GD(INT)},
                                      {0}};
    gd_value options[OPTION_COUNT];
    if (!gd_read_options(given, fields, self->base.is_2d, options)) {
        return false;
    }
    *how = (launch){bw_fire_def_default(), DEFAULT_RANK, DEFAULT_BULLETML_SCALE, self->base.is_2d};
    how->fire.target = target_id_of(self, options[TARGET]);
    how->fire.shooter = target_id_of(self, options[SHOOTER]);
    how->fire.team = to_count(options[TEAM]);
    how->fire.user_data = (uint64_t)gd_to_int(options[USER_DATA]);
    return true;
}

static gd_value fire(void *instance, const gd_value *arguments) {
    world_node *self = world_ready(instance);
    launch how;
    attack_ref found;
    if (!self || !read_launch(self, arguments[2], &how) ||
        !simulation_find_attack(&self->sim, NULL, gd_text(arguments[0]), &found)) {
        return gd_bool(false);
    }
    how.fire.transform = space_place(&self->space, arguments[1]).pose;
    return gd_bool(start_attack(&self->sim, found, &how).id != 0);
}

static bw_shot shot_of(const launch *how, bw_vec3 position, bw_vec3 velocity) {
    return (bw_shot){.position = position,
                     .velocity = velocity,
                     .user_data = how->fire.user_data,
                     .shooter = how->fire.shooter,
                     .target = how->fire.target,
                     .team = how->fire.team};
}

/// `arguments` are those of shoot or shoot_many. Returns the ids, or null if nothing was shot.
static const bw_bullet_id *shoot_all(const world_node *self, const gd_value *arguments,
                                     const bw_vec3 *positions, const bw_vec3 *velocities,
                                     size_t count) {
    launch how;
    const bw_bullet_type_id type = simulation_find_type(&self->sim, arguments[0]);
    if (type.generation == 0 || !read_launch(self, arguments[3], &how)) {
        return NULL;
    }
    bw_shot *shots = gd_scratch(count, sizeof *shots);
    for (size_t i = 0; i < count; i++) {
        shots[i] = shot_of(&how, positions[i], velocities[i]);
    }
    bw_bullet_id *ids = gd_scratch(count, sizeof *ids);
    return bw_bullets_shoot(self->sim.world, type, shots, count, ids) == BW_OK ? ids : NULL;
}

static gd_value shoot(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    if (!self) {
        return GD_NULL;
    }
    const bw_vec3 position = point_in(&self->space, arguments[1]);
    const bw_vec3 velocity = vector_in(&self->space, arguments[2]);
    const bw_bullet_id *id = shoot_all(self, arguments, &position, &velocity, 1);
    return gd_int(id ? PACK_ID(*id) : 0);
}

static gd_value shoot_many(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    if (!self || !are_paired(arguments[1], arguments[2])) {
        return GD_NULL;
    }
    const size_t count = gd_size(arguments[1]);
    const bw_bullet_id *ids =
        shoot_all(self, arguments, unpack_vectors(arguments[1], self->space.to_world, 1.0f),
                  unpack_vectors(arguments[2], self->space.to_world, 0.0f), count);
    return pack_ids(ids, ids ? count : 0);
}

static gd_value forecast_shot(void *instance, const gd_value *arguments) {
    enum { USUAL_POINTS = 256 };
    const world_node *self = world_ready(instance);
    launch how;
    if (!self || !read_launch(self, arguments[4], &how)) {
        return pack_path(instance, NULL, 0);
    }
    const bw_bullet_type_id type = simulation_find_type(&self->sim, arguments[0]);
    const bw_shot shot =
        shot_of(&how, point_in(&self->space, arguments[1]), vector_in(&self->space, arguments[2]));
    const bw_forecast_def def = simulation_forecast(&self->sim, gd_to_float(arguments[3]));
    bw_path_point *points = NULL;
    size_t count = type.generation != 0 ? USUAL_POINTS : 0;
    for (size_t room = 0; count > room;) { // A longer path takes a second go.
        room = count;
        points = gd_scratch(room, sizeof *points);
        count = bw_shot_forecast(self->sim.world, &def, type, &shot, points, room);
    }
    return pack_path(self, points, count);
}

/// Emitters install their files when they start, so a parameter may be set before any file has it.
static gd_value set_parameter(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    if (self) {
        const double value = gd_to_float(arguments[1]);
        const bw_parameter_id id =
            bw_parameter_create(self->sim.world, gd_text(arguments[0]), value);
        if (id.generation != 0) {
            bw_parameter_set(self->sim.world, id, value);
        }
    }
    return GD_NULL;
}

static gd_value get_parameter(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    const bw_parameter_id id =
        bw_parameter_find(self ? self->sim.world : NULL, gd_text(arguments[0]));
    if (!self || id.generation == 0) {
        GD_ERROR("there is no parameter called '%s'", gd_text(arguments[0]));
        return gd_float(0.0);
    }
    return gd_float(bw_parameter_get(self->sim.world, id));
}

const gd_method firing_methods[] = {
    {"fire",
     fire,
     GD(BOOL),
     {{"attack", GD(STRING)}, {"transform", GD_TRANSFORM}, {"options", GD(DICTIONARY)}},
     "Fires an emitter, a pattern or BulletML of the world's [member files], and returns whether "
     "it "
     "could. It runs to its end: to move or stop one, use a [BulletweaveEmitter#D].\n"
     "The options are the [code]target[/code] to aim and home at, a [code]shooter[/code] and a "
     "[code]team[/code] to pass through, and an integer of [code]user_data[/code] for events. A "
     "target is a [BulletweaveTarget#D] or an id."},
    {"shoot",
     shoot,
     GD(INT),
     {{"type", GD(STRING)},
      {"position", GD_VECTOR},
      {"velocity", GD_VECTOR},
      {"options", GD(DICTIONARY)}},
     "Shoots one bullet and returns its id, or 0. The options are those of [method fire]."},
    {"shoot_many",
     shoot_many,
     GD(PACKED_INT64_ARRAY),
     {{"type", GD(STRING)},
      {"positions", GD_VECTORS},
      {"velocities", GD_VECTORS},
      {"options", GD(DICTIONARY)}},
     "As [method shoot] for each position and velocity, all or none."},
    {"forecast_shot",
     forecast_shot,
     GD(DICTIONARY),
     {{"type", GD(STRING)},
      {"position", GD_VECTOR},
      {"velocity", GD_VECTOR},
      {"seconds", GD(FLOAT)},
      {"options", GD(DICTIONARY)}},
     "The path that [method shoot] would give a bullet in [param seconds], at most 60, among "
     "targets that stand still. It fires nothing. The corners of the path come as one array for "
     "each key: [code]position[/code], [code]time[/code], the [code]target[/code] hit there or 0, "
     "its [code]node[/code], which is null for Godot's bodies, and [code]jumped[/code], which is 1 "
     "if no line leads there, as after a wrap."},
    {"set_parameter",
     set_parameter,
     GD(NIL),
     {{"name", GD(STRING)}, {"value", GD(FLOAT)}},
     "Sets one of the [code]parameters[/code] of attack files, such as a difficulty or a boss's "
     "health."},
    {"get_parameter",
     get_parameter,
     GD(FLOAT),
     {{"name", GD(STRING)}},
     "The value of a parameter."},
    {0},
};
