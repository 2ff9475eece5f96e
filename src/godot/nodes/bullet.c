// A world's methods for finding, foreseeing, reading and cancelling bullets.
#include "event.h"
#include "filter.h"
#include "methods.h"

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

static gd_value forecast_bullets(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    bw_filter filter;
    bw_forecast_shape shape = {0};
    if (!read_filter(self, arguments[3], &filter) ||
        !read_region(self, "forecast", arguments[0], arguments[1], &shape.shape,
                     &shape.transform)) {
        return pack_touches(instance, NULL, 0);
    }
    filter.include_inactive = true;
    const bw_forecast_def def = simulation_forecast(&self->sim, gd_to_float(arguments[2]));
    const size_t most = bw_world_stats(self->sim.world).bullets;
    bw_forecast_touch *touches = gd_scratch(most, sizeof *touches);
    return pack_touches(self, touches,
                        bw_bullets_forecast(self->sim.world, &def, &filter, &shape, touches, most));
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
    {"forecast_bullets",
     forecast_bullets,
     GD(DICTIONARY),
     {{"shape", GD(OBJECT), GD_HINT_RESOURCE, "Shape#D"},
      {"transform", GD_TRANSFORM},
      {"seconds", GD(FLOAT)},
      FILTER},
     "Which bullets will touch a shape within [param seconds], at most 60, the earliest first. It "
     "gives one array for each of the keys [code]bullet[/code], [code]type[/code], "
     "[code]user_data[/code], [code]time[/code], [code]position[/code] on the shape, and "
     "[code]velocity[/code]. The filter is that of [method cancel_bullets].\n"
     "It plays the whole world ahead and puts it back, which costs many steps. Targets stand "
     "still, BulletML steers nothing, and bullets that are fired meanwhile are left out."},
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
    {"get_bullet_count", get_bullet_count, GD(INT), .help = "How many bullets are alive."},
    {0},
};
