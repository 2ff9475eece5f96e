// The groups and the parameters, as a subsystem. Another world matches them by name, and gains
// those that it lacks.
#include "world/storage/catalog.h"
#include "world/subsystems/subsystem.h"

/// It is followed by its name.
typedef struct saved_parameter {
    double value;
    uint32_t generation;
} saved_parameter;

static const bw_member parameter_members[] = {
    BW_SAVED(saved_parameter, value, BW_WITHIN(BW_MAX_MAGNITUDE)),
    BW_SAVED(saved_parameter, generation),
};
static const bw_table parameter_table = BW_TABLE("a parameter", saved_parameter, parameter_members);

static void save_name(bw_saver *saver, const bw_name *name) {
    bw_write_blob(&saver->writer, name->text, strlen(name->text));
}

static void save(bw_saver *saver) {
    const bw_names *const groups = &saver->world->groups;
    const bw_parameters *const parameters = &saver->world->parameters;
    bw_save_word(saver, groups->count);
    for (uint32_t i = 0; i < groups->count; i++) {
        save_name(saver, &groups->items[i]);
    }
    bw_save_word(saver, parameters->names.count);
    for (uint32_t i = 0; i < parameters->names.count; i++) {
        const saved_parameter saved = {parameters->values[i], parameters->generations[i]};
        bw_save_item(saver, &parameter_table, &saved);
        save_name(saver, &parameters->names.items[i]);
    }
}

/// Reads a name and finds it, or else adds it. BW_NONE if refused.
static uint32_t match_name(bw_loader *loader, bw_names *names, const char *capacity_name) {
    bw_reader blob;
    bw_name name = {""};
    if (!bw_read_blob(&loader->reader, &blob) || !bw_blob_to_name(blob, name.text) ||
        !bw_expect(&blob, name.text[0] != '\0', "a name")) {
        return BW_NONE;
    }
    const uint32_t found = bw_names_find(names, name.text);
    if (found != BW_NONE ||
        !bw_check_room(loader, capacity_name, names->count + 1, names->capacity)) {
        return found;
    }
    memcpy(names->items[names->count].text, name.text, strlen(name.text) + 1);
    return names->count++;
}

/// Bits with no name stay as they are where they can, and else take what is left, in order.
static void map_nameless_groups(bw_group_map *map, uint32_t first, uint32_t taken) {
    const uint32_t staying = first < BW_GROUP_COUNT ? ~taken & ~0u << first : 0;
    uint32_t left = ~(taken | staying);
    for (uint32_t bit = first; bit < BW_GROUP_COUNT; bit++) {
        map->bits[bit] = (uint8_t)bit;
        if ((staying >> bit & 1u) == 0) {
            map->bits[bit] = (uint8_t)bw_lowest_bit(left);
            left &= left - 1;
        }
    }
}

static bool check_groups(bw_loader *loader) {
    bw_storage *const storage = &loader->world->storage;
    uint32_t count = 0;
    uint32_t taken = 0;
    if (!bw_read(&loader->reader, &count, sizeof count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t bit = match_name(loader, &loader->world->groups, "the limit of groups");
        if (bit == BW_NONE || !bw_expect(&loader->reader, (taken >> bit & 1u) == 0, "a group")) {
            return false;
        }
        taken |= 1u << bit;
        storage->groups.bits[i] = (uint8_t)bit;
    }
    map_nameless_groups(&storage->groups, count, taken);
    for (uint32_t bit = 0; bit < BW_GROUP_COUNT; bit++) {
        storage->saved_groups.bits[storage->groups.bits[bit]] = (uint8_t)bit;
    }
    return true;
}

static bool check_parameter(bw_loader *loader) {
    bw_storage *const storage = &loader->world->storage;
    bw_parameters *const parameters = &loader->world->parameters;
    const uint32_t known = parameters->names.count;
    saved_parameter saved;
    const uint32_t index = bw_check_item(loader, &parameter_table, &saved)
                               ? match_name(loader, &parameters->names, "BW_MAX_PARAMETERS")
                               : BW_NONE;
    if (index == BW_NONE) {
        return false;
    }
    if (index == known) {
        parameters->last_generation = bw_next_generation(parameters->last_generation);
        parameters->generations[index] = parameters->last_generation;
        parameters->values[index] = saved.value;
    }
    const uint32_t place = storage->parameter_count++;
    storage->saved_parameters[place] = (bw_parameter_id){place, saved.generation};
    storage->parameters[place] = (bw_parameter_id){index, parameters->generations[index]};
    return true;
}

static bool check(bw_loader *loader) {
    uint32_t count = 0;
    bool good = check_groups(loader) && bw_read(&loader->reader, &count, sizeof count) &&
                bw_expect(&loader->reader, count <= BW_MAX_PARAMETERS, "a count of parameters");
    loader->world->storage.parameter_count = 0;
    for (uint32_t i = 0; good && i < count; i++) {
        good = check_parameter(loader);
    }
    return good;
}

static void load(bw_loader *loader) {
    bw_world *const world = loader->world;
    bw_reader name;
    for (uint32_t left = bw_reread_word(&loader->reader); left > 0; left--) {
        (void)bw_read_blob(&loader->reader, &name);
    }
    const uint32_t count = bw_reread_word(&loader->reader);
    for (uint32_t i = 0; i < count; i++) {
        saved_parameter saved;
        bw_load_item(loader, &parameter_table, &saved);
        (void)bw_read_blob(&loader->reader, &name);
        world->parameters.values[world->storage.parameters[i].index] = saved.value;
    }
}

/// Parameters are only ever added, and those that are newer than the checkpoint keep their values.
static void copy(bw_copier *copier, bw_world *world) {
    uint32_t count = world->parameters.names.count;
    bw_copy(copier, &count, sizeof count);
    bw_copy(copier, world->parameters.values, count * sizeof(double));
}

/// Only those count that the definitions in use can read, and not their order.
static void hash_parameters(bw_saver *saver) {
    const bw_parameters *const parameters = &saver->world->parameters;
    const uint64_t used = bw_catalog_parameters(saver->world);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < parameters->names.count; i++) {
        bw_hash hash = {bw_hash_name(parameters->names.items[i].text)};
        bw_hash_double(&hash, parameters->values[i]);
        sum += (used >> i & 1u) != 0 ? hash.state : 0;
    }
    bw_hash_word(&saver->hash, sum);
}

static void carve(bw_world *world, bw_arena *arena) {
    world->groups =
        (bw_names){bw_arena_take(arena, BW_GROUP_COUNT, sizeof(bw_name)), 0, BW_GROUP_COUNT};
    world->parameters.names =
        (bw_names){bw_arena_take(arena, BW_MAX_PARAMETERS, sizeof(bw_name)), 0, BW_MAX_PARAMETERS};
}

const bw_subsystem bw_names_subsystem = {.name = "names",
                                         .carve = carve,
                                         .save = save,
                                         .check = check,
                                         .load = load,
                                         .hash = hash_parameters,
                                         .copy = copy};
