// The entry points that define and find bullet types, patterns and meshes.
#include "collision/mesh.h"
#include "world/call.h"

bw_bullet_type_id bw_bullet_type_create(bw_world *world, const bw_bullet_def *def) {
    bw_call call;
    const uint32_t version = bw_call_begin(&call, world, __func__, BW_DEFINES)
                                 ? bw_type_create(&world->types, &world->patterns, &world->errors,
                                                  def, bw_world_is_staging(world))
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
    const bw_rows *const rows = &world->rows;
    uint32_t version = bw_registry_current(&world->types, BW_HANDLE(type));
    for (uint32_t i = rows->list_count; version == BW_NONE && i-- > 0;) {
        const bw_bullet_type_id id = bw_list_type_id(rows, rows->order[i]);
        if (id.index == type.index && id.generation == type.generation) {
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
    const bw_type *const stored = bw_type_at(&world->types, version);
    const char *const name = bw_registry_name(&world->types, version);
    *def = stored->def;
    def->name = name[0] != '\0' ? name : NULL;
    def->children = def->child_count > 0 ? stored->children : NULL;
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

static bw_pattern_id define(bw_world *world, const char *name, const bw_pattern_def *def) {
    bw_call call;
    uint32_t version = BW_NONE;
    if (bw_call_begin(&call, world, name, BW_DEFINES)) {
        const bw_pattern_context context = {&world->errors, &world->types, &world->parameters};
        version = bw_pattern_compile(&world->patterns, &context, def, bw_world_is_staging(world));
    }
    (void)bw_call_end(&call, version != BW_NONE);
    return version != BW_NONE ? bw_pattern_id_of(&world->patterns, version) : (bw_pattern_id){0, 0};
}

bw_pattern_id bw_pattern_define(bw_world *world, const bw_pattern_def *def) {
    return define(world, __func__, def);
}

bw_pattern_id bw_pattern_create(bw_world *world, bw_bullet_type_id bullet, const bw_layer *layers,
                                uint32_t layer_count) {
    bw_pattern_def def = bw_pattern_def_default();
    def.bullet = bullet;
    def.layers = layers;
    def.layer_count = layer_count;
    return define(world, __func__, &def);
}

bw_pattern_id bw_pattern_find(const bw_world *world, const char *name) {
    const bw_handle id =
        world != NULL ? bw_registry_find(&world->patterns, name) : (bw_handle){0, 0};
    return (bw_pattern_id){id.index, id.generation};
}

static bool read_pattern(bw_world *world, bw_pattern_id pattern, uint32_t volley,
                         bw_pattern_info *info) {
    const uint32_t version =
        bw_registry_require(&world->patterns, &world->errors, "pattern", BW_HANDLE(pattern));
    if (version == BW_NONE) {
        return false;
    }
    const bw_pattern *const stored = bw_registry_data(&world->patterns, version);
    float offsets[BW_MAX_VARIATIONS];
    bw_pattern_draw(stored, &world->parameters, volley, NULL, offsets);
    *info = bw_pattern_count(stored, offsets);
    info->name = bw_registry_name(&world->patterns, version);
    return true;
}

bw_result bw_pattern_get(bw_world *world, bw_pattern_id pattern, uint32_t volley,
                         bw_pattern_info *info) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_READS) &&
                      bw_check_pointer(&world->errors, "info", info) &&
                      read_pattern(world, pattern, volley, info);
    return bw_call_end(&call, good);
}

bw_mesh_id bw_mesh_create(bw_world *world, const bw_mesh_def *def) {
    bw_call call;
    bw_handle id = {0, 0};
    if (bw_call_begin(&call, world, __func__, BW_DEFINES)) {
        id = bw_registry_id(&world->meshes, bw_mesh_build(&world->meshes, &world->errors, def,
                                                          bw_world_is_staging(world)));
    }
    (void)bw_call_end(&call, id.generation != 0);
    return (bw_mesh_id){id.index, id.generation};
}

bw_mesh_id bw_mesh_find(const bw_world *world, const char *name) {
    const bw_handle id = world != NULL ? bw_registry_find(&world->meshes, name) : (bw_handle){0, 0};
    return (bw_mesh_id){id.index, id.generation};
}
