// Hands the events of a step to scripts: one dictionary for each in signals, or one packed array
// for each key. Both come from the same table of columns, and so do the results of forecasts.
#include "event.h"
#include "binding/fields.h"
#include "methods.h"

#include <string.h>

typedef enum column_kind {
    ID,
    INTEGER,
    FLAG,
    NUMBER,
    LENGTH,
    POINT,
    VECTOR,
    DIRECTION,
    TYPE,
    NODE,
    HIT_NODE
} column_kind;

typedef struct event_column {
    const char *key;
    column_kind kind;
    size_t offset;
} event_column;

typedef struct event_kind {
    const char *signal;  ///< Null if it has none.
    size_t array, count; ///< Offsets in bw_events.
    size_t size;
    size_t target; ///< The offset of the id of the target that also has the signal, or SIZE_MAX.
    event_column columns[11];
} event_kind;

#define ARRAY_OF(type, one, many)                                                                  \
    offsetof(bw_events, many), offsetof(bw_events, one##_count), sizeof(type)
#define OF_BULLET(event)                                                                           \
    {"bullet", ID, offsetof(event, bullet)}, {"type", TYPE, offsetof(event, type)}, {              \
        "user_data", INTEGER, offsetof(event, user_data)                                           \
    }
#define OF_TARGET(event, node)                                                                     \
    {"target", ID, offsetof(event, target)}, {                                                     \
        "node", node, offsetof(event, target)                                                      \
    }

static const event_kind hits = {"hit",
                                ARRAY_OF(bw_hit_event, hit, hits),
                                offsetof(bw_hit_event, target),
                                {OF_BULLET(bw_hit_event),
                                 OF_TARGET(bw_hit_event, HIT_NODE),
                                 {"victim", ID, offsetof(bw_hit_event, victim)},
                                 {"damage", NUMBER, offsetof(bw_hit_event, damage)},
                                 {"position", POINT, offsetof(bw_hit_event, point)},
                                 {"normal", DIRECTION, offsetof(bw_hit_event, normal)},
                                 {"velocity", VECTOR, offsetof(bw_hit_event, velocity)}}};

static const event_kind grazes = {"grazed",
                                  ARRAY_OF(bw_graze_event, graze, grazes),
                                  offsetof(bw_graze_event, target),
                                  {OF_BULLET(bw_graze_event),
                                   OF_TARGET(bw_graze_event, NODE),
                                   {"position", POINT, offsetof(bw_graze_event, position)}}};

static const event_kind breaks = {"broke",
                                  ARRAY_OF(bw_break_event, break, breaks),
                                  offsetof(bw_break_event, target),
                                  {OF_TARGET(bw_break_event, NODE)}};

static const event_kind explosions = {"exploded",
                                      ARRAY_OF(bw_explosion_event, explosion, explosions),
                                      SIZE_MAX,
                                      {OF_BULLET(bw_explosion_event),
                                       {"position", POINT, offsetof(bw_explosion_event, position)},
                                       {"radius", LENGTH, offsetof(bw_explosion_event, radius)}}};

static const event_kind deaths = {
    NULL,
    ARRAY_OF(bw_death_event, death, deaths),
    SIZE_MAX,
    {OF_BULLET(bw_death_event), {"position", POINT, offsetof(bw_death_event, position)}}};

static const event_kind touches = {
    .size = sizeof(bw_forecast_touch),
    .columns = {OF_BULLET(bw_forecast_touch),
                {"time", NUMBER, offsetof(bw_forecast_touch, time)},
                {"position", POINT, offsetof(bw_forecast_touch, point)},
                {"velocity", VECTOR, offsetof(bw_forecast_touch, velocity)}}};

static const event_kind corners = {
    .size = sizeof(bw_path_point),
    .columns = {OF_TARGET(bw_path_point, NODE),
                {"time", NUMBER, offsetof(bw_path_point, time)},
                {"position", POINT, offsetof(bw_path_point, position)},
                {"jumped", FLAG, offsetof(bw_path_point, jumped)}}};

typedef struct event_list {
    const char *items;
    uint32_t count;
} event_list;

static event_list list_of(const world_node *self, const event_kind *kind) {
    const bw_events events = bw_world_events(self->sim.world);
    event_list list;
    memcpy(&list.items, (const char *)&events + kind->array, sizeof list.items);
    memcpy(&list.count, (const char *)&events + kind->count, sizeof list.count);
    return list;
}

static gd_value read_cell(const world_node *self, const event_column *column, const void *event) {
    const void *cell = (const char *)event + column->offset;
    switch (column->kind) {
    case ID:
    case INTEGER: {
        int64_t integer;
        memcpy(&integer, cell, sizeof integer);
        return gd_int(integer);
    }
    case FLAG:
        return gd_int(*(const bw_bool *)cell != 0);
    case NUMBER:
        return gd_float((double)*(const float *)cell);
    case LENGTH:
        return gd_float((double)(*(const float *)cell * self->space.scale));
    case POINT:
        return point_out(&self->space, *(const bw_vec3 *)cell);
    case VECTOR:
        return vector_out(&self->space, *(const bw_vec3 *)cell);
    case DIRECTION:
        return direction_out(&self->space, *(const bw_vec3 *)cell);
    case TYPE:
        return simulation_type_name(&self->sim, *(const bw_bullet_type_id *)cell);
    case NODE:
        return world_target_node(self, *(const bw_target_id *)cell);
    default:
        return world_hit_node(self, *(const bw_target_id *)cell,
                              ((const bw_hit_event *)event)->part_user_data);
    }
}

static gd_value list_as_columns(const world_node *self, const event_kind *kind, event_list list) {
    static const int array_types[] = {[ID] = GD(PACKED_INT64_ARRAY),
                                      [INTEGER] = GD(PACKED_INT64_ARRAY),
                                      [FLAG] = GD(PACKED_BYTE_ARRAY),
                                      [NUMBER] = GD(PACKED_FLOAT32_ARRAY),
                                      [LENGTH] = GD(PACKED_FLOAT32_ARRAY),
                                      [POINT] = GD_VECTORS,
                                      [VECTOR] = GD_VECTORS,
                                      [DIRECTION] = GD_VECTORS,
                                      [TYPE] = GD(PACKED_STRING_ARRAY),
                                      [NODE] = GD(ARRAY),
                                      [HIT_NODE] = GD(ARRAY)};
    const gd_value result = gd_empty(GD(DICTIONARY));
    for (const event_column *column = kind->columns; column->key; column++) {
        const gd_value array =
            gd_sized(gd_resolve(array_types[column->kind], self->base.is_2d), list.count);
        for (uint32_t i = 0; i < list.count; i++) {
            gd_set_at(array, i, read_cell(self, column, list.items + i * kind->size));
        }
        gd_set(result, column->key, array);
    }
    return result;
}

static gd_value as_columns(void *self, const event_kind *kind) {
    world_ready(self); // One that cannot open has no events.
    return list_as_columns(self, kind, list_of(self, kind));
}

gd_value pack_touches(const world_node *self, const bw_forecast_touch *items, size_t count) {
    return list_as_columns(self, &touches, (event_list){(const char *)items, (uint32_t)count});
}

gd_value pack_path(const world_node *self, const bw_path_point *items, size_t count) {
    return list_as_columns(self, &corners, (event_list){(const char *)items, (uint32_t)count});
}

static gd_value as_dictionary(const world_node *self, const event_kind *kind, const void *event) {
    const gd_value result = gd_empty(GD(DICTIONARY));
    for (const event_column *column = kind->columns; column->key; column++) {
        gd_set(result, column->key, read_cell(self, column, event));
    }
    return result;
}

static void queue_kind(const world_node *self, const event_kind *kind, gd_value signals) {
    const event_list list = list_of(self, kind);
    const bool world_listens = list.count > 0 && is_connected(gd_self(self), kind->signal);
    for (uint32_t i = 0; i < list.count; i++) {
        const gd_scope scope = gd_open();
        const char *event = list.items + i * kind->size;
        const gd_value node =
            kind->target == SIZE_MAX
                ? GD_NULL
                : world_target_node(self,
                                    *(const bw_target_id *)(const void *)(event + kind->target));
        if (is_connected(node, kind->signal)) {
            queue_signal(signals, node, kind->signal, as_dictionary(self, kind, event));
        }
        if (world_listens) {
            queue_signal(signals, gd_self(self), kind->signal, as_dictionary(self, kind, event));
        }
        gd_close(scope);
    }
}

void queue_event_signals(const world_node *self, gd_value signals) {
    const event_kind *const in_order[] = {&grazes, &hits, &explosions, &breaks};
    for (size_t i = 0; i < GD_COUNT(in_order); i++) {
        queue_kind(self, in_order[i], signals);
    }
}

static gd_value get_hits(void *self, const gd_value *arguments) {
    return as_columns(self, &hits);
}

static gd_value get_grazes(void *self, const gd_value *arguments) {
    return as_columns(self, &grazes);
}

static gd_value get_breaks(void *self, const gd_value *arguments) {
    return as_columns(self, &breaks);
}

static gd_value get_explosions(void *self, const gd_value *arguments) {
    return as_columns(self, &explosions);
}

static gd_value get_deaths(void *self, const gd_value *arguments) {
    return as_columns(self, &deaths);
}

#define BULLET_KEYS "[code]bullet[/code], [code]type[/code], [code]user_data[/code], "
#define TARGET_KEYS "[code]target[/code], [code]node[/code]"

const gd_method event_methods[] = {
    {"get_hits", get_hits, GD(DICTIONARY),
     .help =
         "The last step's hits, as one array for each of the keys " BULLET_KEYS TARGET_KEYS
         ", [code]victim[/code], [code]damage[/code], [code]position[/code], [code]normal[/code] "
         "and "
         "[code]velocity[/code]. The signal [signal hit] has the same keys.\n"
         "[code]bullet[/code] and [code]target[/code] are ids. [code]node[/code] is the target's "
         "node, or the body or tile map that was hit, or null. A beam has no bullet or type. If a "
         "shootable bullet was hit, [code]victim[/code] is its id and [code]target[/code] is 0."},
    {"get_grazes", get_grazes, GD(DICTIONARY),
     .help = "As [method get_hits], with the keys " BULLET_KEYS TARGET_KEYS
             " and [code]position[/code]."},
    {"get_breaks", get_breaks, GD(DICTIONARY),
     .help =
         "As [method get_hits], for targets whose health ran out, with the keys " TARGET_KEYS "."},
    {"get_explosions", get_explosions, GD(DICTIONARY),
     .help = "As [method get_hits], with the keys " BULLET_KEYS
             "[code]position[/code] and [code]radius[/code]."},
    {"get_deaths", get_deaths, GD(DICTIONARY),
     .help = "As [method get_hits], for every bullet that ended, with the keys " BULLET_KEYS
             "and [code]position[/code]."},
    {0},
};
