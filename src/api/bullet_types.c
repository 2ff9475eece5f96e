// The entry points of bullet_types.h.
#include "api/call.h"

bw_bullet_def bw_bullet_def_default(void) {
    return (bw_bullet_def){
        .lifetime = 30.0,
        .radius = 0.1f,
        .damage = 1.0f,
        .hurts = BW_GROUP_ALL,
        .color = 0xFFFFFFFFu,
        .pierce = {.keep = 1.0f, .delay = BW_FOREVER},
        .bounce = {.keep = 1.0f},
        .steering = {.max_speed = (float)BW_MAX_MAGNITUDE, .homing_range = (float)BW_MAX_MAGNITUDE},
        .explosion = {.damage = 1.0f, .on_impact = true, .on_lifetime = true, .cover = true},
    };
}

bw_look bw_look_default(void) {
    return (bw_look){.draw_order = 0.0f};
}

bw_bullet_traits bw_bullet_traits_default(void) {
    return bw_plain_traits();
}

bw_child bw_child_default(bw_pattern_id pattern, bw_trigger trigger) {
    return (bw_child){
        .pattern = pattern, .trigger = (uint32_t)trigger, .count = 1, .groups = BW_GROUP_ALL};
}

bw_bullet_type_id bw_bullet_type_create(bw_world *world, const bw_bullet_def *def) {
    bw_call call;
    const uint32_t version =
        bw_call_begin(&call, world, __func__, BW_DEFINES)
            ? bw_type_create(&world->types, &world->patterns, &world->parameters, &world->errors,
                             def, world->set.is_open)
            : BW_NONE;
    (void)bw_call_end(&call, version != BW_NONE);
    return version != BW_NONE ? bw_type_id(&world->types, version) : (bw_bullet_type_id){0, 0};
}

bw_bullet_type_id bw_bullet_type_find(const bw_world *world, const char *name) {
    const bw_handle id = world != NULL ? bw_registry_find(&world->types, name) : (bw_handle){0, 0};
    return (bw_bullet_type_id){id.index, id.generation};
}

/// The current version of a type, or else the latest that bullets of a removed one still use.
static uint32_t readable_version(const bw_world *world, bw_bullet_type_id type) {
    const bw_rows *const rows = &world->bullets.rows;
    uint32_t version = bw_registry_current(&world->types, BW_HANDLE(type));
    for (uint32_t i = rows->list_count; version == BW_NONE && i-- > 0;) {
        const bw_bullet_type_id id = bw_list_type_id(rows, rows->order[i]);
        if (BW_SAME_ID(id, type)) {
            version = bw_list_version(rows->order[i]);
        }
    }
    return version;
}

static bool read_type(bw_world *world, bw_bullet_type_id type, bw_bullet_def *def) {
    const uint32_t version = readable_version(world, type);
    if (version == BW_NONE) {
        bw_refuse_id(&world->errors, "type", type.index, type.generation);
        return false;
    }

    const char *const name = bw_registry_name(&world->types, version);
    *def = bw_type_def(bw_type_at(&world->types, version));
    def->name = name[0] != '\0' ? name : NULL;

    return true;
}

bw_result bw_bullet_type_get(bw_world *world, bw_bullet_type_id type, bw_bullet_def *def) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_READS) &&
                      bw_check_pointer(&world->errors, "def", def) && read_type(world, type, def);
    return bw_call_end(&call, good);
}

size_t bw_bullet_types_list(const bw_world *world, bw_bullet_type_id *types, size_t capacity) {
    if (world == NULL) {
        return 0;
    }
    const bw_pool *const ids = &world->types.ids;
    size_t count = 0;
    for (uint32_t i = bw_pool_next(ids, 0); i != BW_NONE; i = bw_pool_next(ids, i + 1), count++) {
        if (types != NULL && count < capacity) {
            types[count] = (bw_bullet_type_id){i, ids->generations[i]};
        }
    }
    return count;
}
