// The entry points of definitions.h.
#include "api/call.h"
#include "bullets/own_type.h"

static bool check_name(bw_errors *errors, const char *name) {
    return bw_check_pointer(errors, "name", name) && bw_check_name(errors, "name", name);
}

static uint32_t group_mask(uint32_t index) {
    return index != BW_NONE ? 1u << index : 0;
}

uint32_t bw_group_create(bw_world *world, const char *name) {
    bw_call call;
    const uint32_t index = bw_call_begin(&call, world, __func__, BW_DEFINES)
                               ? bw_names_add(&world->groups, &world->errors, "groups", name)
                               : BW_NONE;
    (void)bw_call_end(&call, index != BW_NONE);
    return group_mask(index);
}

uint32_t bw_group_find(const bw_world *world, const char *name) {
    return group_mask(world != NULL ? bw_names_find(&world->groups, name) : BW_NONE);
}

static bool add_parameter(bw_parameters *parameters, bw_errors *errors, const char *name,
                          double value) {
    const uint32_t count = parameters->names.count;
    const uint32_t index = bw_names_add(&parameters->names, errors, "parameters", name);
    if (index == count) {
        parameters->last_generation = bw_next_generation(parameters->last_generation);
        parameters->generations[index] = parameters->last_generation;
        parameters->values[index] = value;
    }
    return index != BW_NONE;
}

bw_parameter_id bw_parameter_create(bw_world *world, const char *name, double value) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_DEFINES) &&
                      bw_check_number(&world->errors, "value", value) &&
                      add_parameter(&world->parameters, &world->errors, name, value);
    (void)bw_call_end(&call, good);
    return bw_parameter_find(world, good ? name : NULL);
}

bw_parameter_id bw_parameter_find(const bw_world *world, const char *name) {
    const uint32_t index = world != NULL ? bw_names_find(&world->parameters.names, name) : BW_NONE;
    return index != BW_NONE ? (bw_parameter_id){index, world->parameters.generations[index]}
                            : (bw_parameter_id){0, 0};
}

bw_result bw_parameter_set(bw_world *world, bw_parameter_id parameter, double value) {
    bw_call call;
    const bool good =
        bw_call_begin(&call, world, __func__, BW_CHANGES) &&
        bw_check_parameter(&world->parameters, &world->errors, "parameter", parameter) &&
        bw_check_number(&world->errors, "value", value);
    if (good) {
        world->parameters.values[parameter.index] = value;
        bw_types_refresh(&world->bullets.rows, &world->parameters, &world->env);
    }
    return bw_call_end(&call, good);
}

double bw_parameter_get(bw_world *world, bw_parameter_id parameter) {
    bw_call call;
    const bool good =
        bw_call_begin(&call, world, __func__, BW_READS) &&
        bw_check_parameter(&world->parameters, &world->errors, "parameter", parameter);
    (void)bw_call_end(&call, good);
    return good ? world->parameters.values[parameter.index] : 0.0;
}

bw_result bw_set_begin(bw_world *world, const char *name) {
    bw_call call;
    const bool good =
        bw_call_begin(&call, world, __func__, BW_CHANGES) && check_name(&world->errors, name);
    if (good) {
        world->set = (bw_open_set){true, bw_hash_name(name), world->groups.count,
                                   world->parameters.names.count};
        for (size_t i = 0; i < BW_REGISTRY_COUNT; i++) {
            bw_registry_begin(bw_world_registry(world, i), world->set.name);
        }
    }
    return bw_call_end(&call, good);
}

static void cancel(bw_world *world) {
    for (size_t i = 0; i < BW_REGISTRY_COUNT; i++) {
        bw_registry_cancel(bw_world_registry(world, i));
    }
    world->groups.count = world->set.group_count;
    world->parameters.names.count = world->set.parameter_count;
    world->set.is_open = false;
}

/// Makes what is staged the whole of a set, and returns how many definitions that removes.
static uint32_t replace_set(bw_world *world, uint64_t set) {
    uint32_t removed = 0;
    for (size_t i = 0; i < BW_REGISTRY_COUNT; i++) {
        removed += bw_registry_commit(bw_world_registry(world, i), set);
    }
    return removed;
}

static bool commit(bw_world *world) {
    for (size_t i = 0; i < BW_REGISTRY_COUNT; i++) {
        if (!bw_registry_check_complete(bw_world_registry(world, i), &world->errors)) {
            cancel(world);
            return false;
        }
    }
    (void)replace_set(world, world->set.name);
    world->set.is_open = false;
    return true;
}

bw_result bw_set_commit(bw_world *world) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_ENDS_SET) && commit(world);
    return bw_call_end(&call, good);
}

bw_result bw_set_cancel(bw_world *world) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_ENDS_SET);
    if (good) {
        cancel(world);
    }
    return bw_call_end(&call, good);
}

static bool remove_set(bw_world *world, const char *name) {
    const bool exists = replace_set(world, bw_hash_name(name)) > 0;
    if (!exists) {
        bw_refuse(&world->errors, BW_ERROR_ARGUMENT, "name is \"%s\", a set with no definitions",
                  name);
    }
    return exists;
}

bw_result bw_set_remove(bw_world *world, const char *name) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) &&
                      check_name(&world->errors, name) && remove_set(world, name);
    return bw_call_end(&call, good);
}

static bw_handle find_in_set(const bw_registry *registry, const char *set, const char *name) {
    return registry != NULL && set != NULL ? bw_registry_find_in(registry, bw_hash_name(set), name)
                                           : (bw_handle){0, 0};
}

bw_bullet_type_id bw_set_find_bullet_type(const bw_world *world, const char *set,
                                          const char *name) {
    const bw_handle id = find_in_set(world != NULL ? &world->types : NULL, set, name);
    return (bw_bullet_type_id){id.index, id.generation};
}

bw_pattern_id bw_set_find_pattern(const bw_world *world, const char *set, const char *name) {
    const bw_handle id = find_in_set(world != NULL ? &world->patterns : NULL, set, name);
    return (bw_pattern_id){id.index, id.generation};
}

bw_emitter_type_id bw_set_find_emitter_type(const bw_world *world, const char *set,
                                            const char *name) {
    const bw_handle id = find_in_set(world != NULL ? &world->emitter_types : NULL, set, name);
    return (bw_emitter_type_id){id.index, id.generation};
}

bw_mesh_id bw_set_find_mesh(const bw_world *world, const char *set, const char *name) {
    const bw_handle id = find_in_set(world != NULL ? &world->meshes : NULL, set, name);
    return (bw_mesh_id){id.index, id.generation};
}

static bw_handle declare(bw_world *world, bw_registry *registry, const char *name) {
    if (!check_name(&world->errors, name)) {
        return (bw_handle){0, 0};
    }
    if (world->set.is_open) {
        return bw_registry_declare(registry, &world->errors, name);
    }
    const bw_handle id = bw_registry_find(registry, name);
    if (id.generation == 0) {
        bw_refuse(&world->errors, BW_ERROR_STATE, "\"%s\" does not exist, and no set is open",
                  name);
    }
    return id;
}

bw_pattern_id bw_pattern_declare(bw_world *world, const char *name) {
    bw_call call;
    const bw_handle id = bw_call_begin(&call, world, __func__, BW_DEFINES)
                             ? declare(world, &world->patterns, name)
                             : (bw_handle){0, 0};
    (void)bw_call_end(&call, id.generation != 0);
    return (bw_pattern_id){id.index, id.generation};
}

bw_bullet_type_id bw_bullet_type_declare(bw_world *world, const char *name) {
    bw_call call;
    const bw_handle id = bw_call_begin(&call, world, __func__, BW_DEFINES)
                             ? declare(world, &world->types, name)
                             : (bw_handle){0, 0};
    (void)bw_call_end(&call, id.generation != 0);
    return (bw_bullet_type_id){id.index, id.generation};
}

bw_emitter_type_id bw_emitter_type_declare(bw_world *world, const char *name) {
    bw_call call;
    const bw_handle id = bw_call_begin(&call, world, __func__, BW_DEFINES)
                             ? declare(world, &world->emitter_types, name)
                             : (bw_handle){0, 0};
    (void)bw_call_end(&call, id.generation != 0);
    return (bw_emitter_type_id){id.index, id.generation};
}
