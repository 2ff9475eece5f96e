// A world's methods for finding, reading, changing and cancelling bullets.
#include "binding/fields.h"
#include "methods.h"
#include "target.h"

static bool read_types(const world_node *self, gd_value one, gd_value several, bw_filter *filter) {
    const size_t listed = gd_is_null(several) ? 0 : gd_size(several);
    if (!gd_is_null(several) && listed == 0) {
        return gd_error("a filter's types are empty: leave them out to pick every type");
    }
    bw_bullet_type_id *types = gd_scratch(listed + 1, sizeof *types);
    filter->types = types;
    for (size_t i = 0; i < listed + !gd_is_null(one); i++) {
        types[filter->type_count++] =
            simulation_find_type(&self->sim, i < listed ? gd_at(several, i) : one);
        if (types[i].generation == 0) {
            return false;
        }
    }
    return true;
}

static bool read_filter(const world_node *self, gd_value given, bw_filter *filter) {
    enum { SHAPE, TRANSFORM, TYPE, TYPES, TEAM, EXCEPT_TEAM, OPTION_COUNT };
    static const gd_field fields[] = {{"shape", GD(OBJECT), GD_HINT_RESOURCE, "Shape#D"},
                                      {"transform", GD_TRANSFORM},
                                      {"type", GD(STRING)},
                                      {"types", GD(PACKED_STRING_ARRAY)},
                                      {"team", GD(INT)},
                                      {"except_team", GD(INT)},
                                      {0}};
    gd_value options[OPTION_COUNT];
    if (!self || !gd_read_options(given, fields, self->base.is_2d, options)) {
        return false;
    }
    const placement place = space_place(&self->space, options[TRANSFORM]);
    const shape_outline outline = read_outline(options[SHAPE], place.stretch);
    if (gd_true(options[SHAPE]) &&
        (outline.shape.kind == BW_SHAPE_MESH || outline.shape.kind == BW_SHAPE_NONE)) {
        return gd_error(
            "a filter's shape is a circle, sphere, rectangle, box, capsule or boundary");
    }
    *filter = bw_filter_default();
    filter->region = outline.shape;
    filter->transform = offset_pose(place.pose, outline.offset);
    filter->team = to_count(options[TEAM]);
    filter->except_team = to_count(options[EXCEPT_TEAM]);
    return read_types(self, options[TYPE], options[TYPES], filter);
}

static gd_value cancel_bullets(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    bw_filter filter;
    if (!read_filter(self, arguments[0], &filter)) {
        return gd_int(0);
    }
    filter.include_inactive = true;
    return gd_int((int64_t)bw_bullets_cancel(self->sim.world, &filter));
}

static gd_value find_bullets(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    bw_filter filter;
    if (!read_filter(self, arguments[0], &filter)) {
        return GD_NULL;
    }
    const size_t most = bw_world_stats(self->sim.world).bullets;
    bw_bullet_id *ids = gd_scratch(most, sizeof *ids);
    return pack_ids(ids, bw_bullets_find(self->sim.world, &filter, ids, NULL, most));
}

static gd_value nearest_bullet(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    bw_filter filter;
    if (!read_filter(self, arguments[1], &filter)) {
        return gd_int(0);
    }
    const bw_bullet_id id =
        bw_bullets_nearest(self->sim.world, &filter, point_in(&self->space, arguments[0]));
    return gd_int(PACK_ID(id));
}

static gd_value get_bullet(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    const bw_bullet_id id = UNPACK_ID(bw_bullet_id, gd_to_int(arguments[0]));
    const gd_value result = gd_empty(GD(DICTIONARY));
    bw_bullet_state state;
    if (self && bw_bullet_is_alive(self->sim.world, id) &&
        bw_bullet_get(self->sim.world, id, &state) == BW_OK) {
        gd_set(result, "type", simulation_type_name(&self->sim, state.type));
        gd_set(result, "position", point_out(&self->space, state.position));
        gd_set(result, "velocity", vector_out(&self->space, state.velocity));
        gd_set(result, "age", gd_float(state.age));
        gd_set(result, "team", gd_int(state.team));
        gd_set(result, "user_data", gd_int((int64_t)state.user_data));
    }
    return result;
}

/// What can be changed of a bullet, in the order in which it is done.
enum { NEW_TYPE, NEW_POSITION, NEW_VELOCITY, NEW_TARGET, CHANGE_COUNT };

static bool change_one(const world_node *self, bw_bullet_id id, const gd_value *changes,
                       bw_bullet_type_id type) {
    bw_world *world = self->sim.world;
    const world_space *space = &self->space;
    return (type.generation == 0 || bw_bullet_set_type(world, id, type) == BW_OK) &&
           (gd_is_null(changes[NEW_POSITION]) ||
            bw_bullet_set_position(world, id, point_in(space, changes[NEW_POSITION])) == BW_OK) &&
           (gd_is_null(changes[NEW_VELOCITY]) ||
            bw_bullet_set_velocity(world, id, vector_in(space, changes[NEW_VELOCITY])) == BW_OK) &&
           (gd_is_null(changes[NEW_TARGET]) ||
            bw_bullet_set_target(world, id, target_id_of(self, changes[NEW_TARGET])) == BW_OK);
}

static gd_value change_bullets(void *instance, const gd_value *arguments) {
    static const gd_field fields[] = {{"type", GD(STRING)},
                                      {"position", GD_VECTOR},
                                      {"velocity", GD_VECTOR},
                                      {"target", TARGET_OR_ID},
                                      {0}};
    const world_node *self = world_ready(instance);
    gd_value changes[CHANGE_COUNT];
    if (!self || !gd_read_options(arguments[1], fields, self->base.is_2d, changes)) {
        return GD_NULL;
    }
    const bool has_type = !gd_is_null(changes[NEW_TYPE]);
    const bw_bullet_type_id type =
        has_type ? simulation_find_type(&self->sim, changes[NEW_TYPE]) : (bw_bullet_type_id){0};
    const bw_bullet_id *ids = unpack_ids(arguments[0]);
    bool is_good = !has_type || type.generation != 0;
    for (size_t i = 0, count = gd_size(arguments[0]); is_good && i < count; i++) {
        is_good =
            !bw_bullet_is_alive(self->sim.world, ids[i]) || change_one(self, ids[i], changes, type);
    }
    return GD_NULL;
}

static gd_value set_velocities(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    if (self && are_paired(arguments[0], arguments[1])) {
        bw_bullets_set_velocities(self->sim.world, unpack_ids(arguments[0]),
                                  unpack_vectors(arguments[1], self->space.to_world, 0.0f),
                                  gd_size(arguments[0]));
    }
    return GD_NULL;
}

static gd_value kill_bullets(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    const bw_bullet_id *ids = unpack_ids(arguments[0]);
    for (size_t i = 0, count = self ? gd_size(arguments[0]) : 0; i < count; i++) {
        if (bw_bullet_is_alive(self->sim.world, ids[i])) {
            bw_bullet_kill(self->sim.world, ids[i]);
        }
    }
    return GD_NULL;
}

static gd_value get_bullet_count(void *self, const gd_value *arguments) {
    return gd_int(bw_world_stats(((world_node *)self)->sim.world).bullets);
}

#define BULLETS                                                                                    \
    { "bullets", GD(PACKED_INT64_ARRAY) }
#define FILTER                                                                                     \
    { "filter", GD(DICTIONARY) }

const gd_method bullet_methods[] = {
    {"find_bullets",
     find_bullets,
     GD(PACKED_INT64_ARRAY),
     {FILTER},
     "The ids of the bullets that meet all that the filter gives: they touch a [code]shape[/code] "
     "at a [code]transform[/code], are of a [code]type[/code] or of one of several "
     "[code]types[/code], are of a [code]team[/code], or are "
     "not of an [code]except_team[/code]."},
    {"nearest_bullet",
     nearest_bullet,
     GD(INT),
     {{"position", GD_VECTOR}, FILTER},
     "The id of the nearest bullet that [method find_bullets] would find, or 0."},
    {"cancel_bullets",
     cancel_bullets,
     GD(INT),
     {FILTER},
     "Ends the bullets that meet a filter as in [method find_bullets], hidden ones included, and "
     "returns how many. The next step's [method get_deaths] says where they were."},
    {"kill_bullets", kill_bullets, GD(NIL), {BULLETS}, "Ends these bullets."},
    {"get_bullet",
     get_bullet,
     GD(DICTIONARY),
     {{"bullet", GD(INT)}},
     "A bullet's [code]type[/code], [code]position[/code], [code]velocity[/code], "
     "[code]age[/code], "
     "[code]team[/code] and [code]user_data[/code]. Empty once it has died."},
    {"change_bullets",
     change_bullets,
     GD(NIL),
     {BULLETS, {"changes", GD(DICTIONARY)}},
     "Gives bullets a new [code]type[/code], [code]position[/code], [code]velocity[/code] or "
     "[code]target[/code] to home on. They leave their patterns. Dead ones are passed over."},
    {"set_velocities",
     set_velocities,
     GD(NIL),
     {BULLETS, {"velocities", GD_VECTORS}},
     "Gives each bullet a velocity of its own, as [method change_bullets] would."},
    {"get_bullet_count", get_bullet_count, GD(INT), .help = "How many bullets are alive."},
    {0},
};
