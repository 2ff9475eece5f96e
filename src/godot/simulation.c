// The library's objects behind a world node, and the attack files that are installed in them.
#include "simulation.h"
#include "loader.h"

#include <bulletweave/scene.h>
#include <stdlib.h>
#include <string.h>

/// Pages that are never used cost nothing, so definitions get far more room than most games need.
enum { MAX_DEFINITIONS = 4096, DEFINITION_BYTES = 64 << 20, QUIET_STEPS = 300 };
enum { MAX_BULLET_TYPES = 1024 };

uint32_t to_count(gd_value integer) {
    const int64_t count = gd_to_int(integer);
    return count < 0 || count > INT32_MAX ? INT32_MAX : (uint32_t)count;
}

/// A full pool refuses again in every step, which would drown the log.
static void report(void *context, const bw_error *error) {
    simulation *sim = context;
    sim->refusals++;
    if (error->code != BW_ERROR_CAPACITY) {
        gd_error(error->message);
    } else if (sim->quiet_steps == 0) {
        gd_error(error->message);
        sim->quiet_steps = QUIET_STEPS;
    }
}

static bool start_threads(simulation *sim, uint32_t count) {
    bw_threads_def def = bw_threads_def_default();
    def.count = count;
    bw_error error;
    sim->threads = bw_threads_create(&def, &error);
    return sim->threads || gd_error(error.message);
}

static bool make_objects(simulation *sim, const bw_world_def *def, const bw_trails_def *trails) {
    bw_bulletml_runner_def runner = bw_bulletml_runner_def_default();
    runner.max_scripts = def->max_bullets;
    bw_error error;
    if (bw_world_def_check(def, &error) != BW_OK || bw_trails_def_check(trails, &error) != BW_OK) {
        return gd_error(error.message);
    }
    const size_t sizes[] = {bw_world_memory_size(def), bw_bulletml_runner_memory_size(&runner),
                            bw_trails_memory_size(trails)};
    char *memory = sim->memory = malloc(sizes[0] + sizes[1] + sizes[2]);
    if (!memory) {
        return GD_ERROR("there is not enough memory for %u bullets", def->max_bullets);
    }
    sim->world = bw_world_init(def, memory, sizes[0]);
    sim->runner = bw_bulletml_runner_init(sim->world, &runner, memory + sizes[0], sizes[1]);
    sim->trails = bw_trails_init(trails, memory + sizes[0] + sizes[1], sizes[2]);
    return sim->world && sim->runner && sim->trails;
}

bool simulation_open(simulation *sim, bw_world_def def, uint32_t max_trails, uint32_t threads) {
    if (!start_threads(sim, threads)) {
        return false;
    }
    def.max_bullet_types = MAX_BULLET_TYPES;
    def.max_patterns = def.max_emitter_types = def.max_meshes = MAX_DEFINITIONS;
    def.max_definition_bytes = DEFINITION_BYTES;
    bw_trails_def trails = bw_trails_def_default();
    trails.max_trails = max_trails;
    def.workers = trails.workers = bw_threads_workers(sim->threads);
    def.on_error = trails.on_error = report;
    def.error_context = trails.error_context = sim;
    if (!make_objects(sim, &def, &trails)) {
        simulation_close(sim);
    }
    return sim->world != NULL;
}

static void forget_types(simulation *sim) {
    for (; sim->type_count > 0; sim->type_count--) {
        gd_keep(&sim->types[sim->type_count - 1].name, GD_NULL);
    }
}

void simulation_close(simulation *sim) {
    for (size_t i = 0; i < sim->file_count; i++) {
        gd_keep(&sim->files[i].resource, GD_NULL);
        edition_release(sim->files[i].edition);
        edition_release(sim->files[i].tried);
        free(sim->files[i].attacks);
    }
    forget_types(sim);
    bw_threads_destroy(sim->threads);
    free(sim->files);
    free(sim->types);
    free(sim->memory);
    *sim = (simulation){.revision = sim->revision + 1};
}

bool simulation_step(simulation *sim, double dt) {
    sim->quiet_steps -= sim->quiet_steps > 0;
    if (bw_bulletml_runner_step(sim->runner, dt) != BW_OK ||
        bw_world_step(sim->world, dt) != BW_OK) {
        return false;
    }
    bw_trails_follow(sim->trails, sim->world);
    bw_trails_update(sim->trails, dt * bw_world_time_scale(sim->world), NULL);
    return true;
}

bw_forecast_def simulation_forecast(const simulation *sim, double seconds) {
    const size_t size = bw_forecast_memory_size(sim->world);
    bw_forecast_def def = bw_forecast_def_default(gd_scratch(size, 1), size);
    def.seconds = seconds;
    return def;
}

bool simulation_is_firing(const simulation *sim, attack_ref run) {
    if (run.kind == BW_FILE_EMITTERS) {
        return bw_emitter_is_alive(sim->world, UNPACK_ID(bw_emitter_id, run.id));
    }
    const bw_bulletml_emitter_id id = UNPACK_ID(bw_bulletml_emitter_id, run.id);
    bw_bulletml_emitter_state state;
    return run.kind == BW_FILE_BULLETML && bw_bulletml_emitter_is_alive(sim->runner, id) &&
           bw_bulletml_emitter_get(sim->runner, id, &state) == BW_OK && state.firing;
}

void simulation_stop(const simulation *sim, attack_ref run) {
    if (!simulation_is_firing(sim, run)) {
        return;
    }
    if (run.kind == BW_FILE_EMITTERS) {
        bw_emitter_stop(sim->world, UNPACK_ID(bw_emitter_id, run.id));
    } else {
        bw_bulletml_emitter_stop(sim->runner, UNPACK_ID(bw_bulletml_emitter_id, run.id));
    }
}

static bool is_before(bw_bullet_type_id a, bw_bullet_type_id b) {
    return a.index != b.index ? a.index < b.index : a.generation < b.generation;
}

static int compare_types(const void *left, const void *right) {
    const bw_bullet_type_id a = ((const known_type *)left)->id;
    const bw_bullet_type_id b = ((const known_type *)right)->id;
    return is_before(b, a) - is_before(a, b);
}

size_t simulation_type_place(const simulation *sim, bw_bullet_type_id type) {
    const known_type *found = sim->type_count > 0
                                  ? bsearch(&(known_type){.id = type}, sim->types, sim->type_count,
                                            sizeof *sim->types, compare_types)
                                  : NULL;
    return found ? (size_t)(found - sim->types) : sim->type_count;
}

static void learn_type(simulation *sim, bw_bullet_type_id type) {
    bw_bullet_def def;
    if (bw_bullet_type_get(sim->world, type, &def) != BW_OK) {
        return;
    }
    size_t place = simulation_type_place(sim, type);
    if (place == sim->type_count) {
        sim->types = gd_grow(sim->types, ++sim->type_count, sizeof *sim->types);
        for (; place > 0 && is_before(type, sim->types[place - 1].id); place--) {
            sim->types[place] = sim->types[place - 1];
        }
        sim->types[place] = (known_type){.id = type};
    }
    gd_keep(&sim->types[place].name, gd_string(def.name ? def.name : "unnamed"));
    sim->types[place].draw_order = def.look->draw_order;
}

static void learn_installed_types(simulation *sim) {
    bw_bullet_type_id *types = gd_scratch(MAX_BULLET_TYPES, sizeof *types);
    const size_t count = bw_bullet_types_list(sim->world, types, MAX_BULLET_TYPES);
    for (size_t i = 0; i < count; i++) {
        learn_type(sim, types[i]);
    }
    sim->revision++;
}

static size_t count_attacks(const file_edition *edition) {
    size_t count = 0;
    for (size_t list = 0; edition && list < ATTACK_LIST_COUNT; list++) {
        count += bw_file_count(edition->file, attack_lists[list]);
    }
    return count;
}

static int64_t define_attack(simulation *sim, const bw_file *file, bw_file_list kind,
                             const char *name) {
    if (kind == BW_FILE_EMITTERS) {
        const bw_emitter_type_id id =
            bw_set_find_emitter_type(sim->world, bw_file_set_name(file), name);
        return PACK_ID(id);
    }
    if (kind == BW_FILE_PATTERNS) {
        const bw_pattern_id id = bw_set_find_pattern(sim->world, bw_file_set_name(file), name);
        return PACK_ID(id);
    }
    bw_bulletml_label labels[BW_BULLETML_MAX_LABELS];
    const bw_bulletml_pattern_def def = bw_file_bulletml_pattern(file, sim->world, name, labels);
    const bw_bulletml_pattern_id id = bw_bulletml_pattern_create(sim->runner, &def);
    return PACK_ID(id);
}

/// The runner points into an edition's BulletML, so that stops here. All else finishes as it was.
static void retire(simulation *sim, installed_file *entry) {
    for (size_t i = 0; i < count_attacks(entry->edition); i++) {
        const attack_ref old = entry->attacks[i];
        if (old.kind == BW_FILE_BULLETML && old.id != 0) {
            bw_bulletml_pattern_remove(sim->runner, UNPACK_ID(bw_bulletml_pattern_id, old.id));
        }
    }
    edition_release(entry->edition);
}

/// The world keeps a parameter across a reload, but whoever edits its value wants to see that.
static void take_edited_parameters(simulation *sim, const bw_file *old, const bw_file *file) {
    for (size_t i = 0; i < bw_file_count(file, BW_FILE_PARAMETERS); i++) {
        const char *name = bw_file_name(file, BW_FILE_PARAMETERS, i);
        const double value = bw_file_parameter(file, name);
        for (size_t k = 0; k < bw_file_count(old, BW_FILE_PARAMETERS); k++) {
            if (strcmp(name, bw_file_name(old, BW_FILE_PARAMETERS, k)) == 0 &&
                value != bw_file_parameter(old, name)) {
                bw_parameter_set(sim->world, bw_parameter_find(sim->world, name), value);
            }
        }
    }
}

static void install(simulation *sim, installed_file *entry, file_edition *edition) {
    const bw_file *file = edition->file;
    bw_file_error mistake;
    if (bw_file_install(file, sim->world, &mistake) != BW_OK) {
        report_mistake(&mistake);
        return;
    }
    if (entry->edition) {
        take_edited_parameters(sim, entry->edition->file, file);
    }
    retire(sim, entry);
    entry->edition = edition;
    edition->users++;
    attack_ref *next = entry->attacks =
        gd_grow(entry->attacks, count_attacks(edition), sizeof *next);
    for (size_t list = 0; list < ATTACK_LIST_COUNT; list++) {
        const bw_file_list kind = attack_lists[list];
        for (size_t i = 0; i < bw_file_count(file, kind); i++) {
            *next++ =
                (attack_ref){kind, define_attack(sim, file, kind, bw_file_name(file, kind, i))};
        }
    }
    learn_installed_types(sim);
    entry->revision = sim->revision;
}

const installed_file *simulation_install(simulation *sim, gd_value resource) {
    const attack_file *source = gd_instance_of(resource, &attack_file_class);
    if (!source) {
        return NULL;
    }
    size_t i = 0;
    while (i < sim->file_count && gd_to_object(sim->files[i].resource) != source->base.object) {
        i++;
    }
    if (i == sim->file_count) {
        sim->files = gd_grow(sim->files, ++sim->file_count, sizeof *sim->files);
        sim->files[i] = (installed_file){0};
        gd_keep(&sim->files[i].resource, resource);
    }
    installed_file *entry = &sim->files[i];
    if (source->latest && source->latest != entry->tried) {
        edition_release(entry->tried);
        entry->tried = source->latest;
        entry->tried->users++;
        install(sim, entry, entry->tried);
    }
    return entry->edition ? entry : NULL;
}

gd_value simulation_paths(const simulation *sim) {
    const gd_value paths = gd_empty(GD(PACKED_STRING_ARRAY));
    for (size_t i = 0; i < sim->file_count; i++) {
        GD_CALL(paths, "append", gd_get(sim->files[i].resource, "source_path"));
    }
    return paths;
}

void simulation_install_paths(simulation *sim, gd_value paths) {
    const gd_value loader = gd_singleton("ResourceLoader");
    for (size_t i = 0; i < gd_size(paths); i++) {
        const gd_value path = gd_at(paths, i);
        // Any other resource could run a script as it loads, and a save may be anyone's.
        if (is_yaml_path(path) && !gd_true(GD_CALL(simulation_paths(sim), "has", path)) &&
            gd_true(GD_CALL(loader, "exists", path))) {
            simulation_install(sim, GD_CALL(loader, "load", path));
        }
    }
}

void simulation_relearn_types(simulation *sim) {
    forget_types(sim);
    learn_installed_types(sim);
    const size_t most = bw_world_stats(sim->world).bullets;
    bw_bullet_id *ids = gd_scratch(most, sizeof *ids);
    bw_filter all = bw_filter_default();
    all.include_inactive = true;
    for (size_t i = bw_bullets_find(sim->world, &all, ids, NULL, most); i-- > 0;) {
        bw_bullet_state state;
        if (bw_bullet_get(sim->world, ids[i], &state) == BW_OK &&
            simulation_type_place(sim, state.type) == sim->type_count) {
            learn_type(sim, state.type);
        }
    }
}

static bool find_in(const installed_file *entry, const char *name, attack_ref *found) {
    const attack_ref *next = entry->attacks;
    for (size_t list = 0; entry->edition && list < ATTACK_LIST_COUNT; list++) {
        const bw_file *file = entry->edition->file;
        for (size_t i = 0; i < bw_file_count(file, attack_lists[list]); i++, next++) {
            if (!*name || strcmp(name, bw_file_name(file, attack_lists[list], i)) == 0) {
                *found = *next;
                return true;
            }
        }
    }
    return false;
}

bool simulation_find_attack(const simulation *sim, const installed_file *file, const char *name,
                            attack_ref *found) {
    for (size_t i = sim->file_count; i-- > 0;) {
        if ((!file || file == &sim->files[i]) && find_in(&sim->files[i], name, found)) {
            return true;
        }
    }
    return GD_ERROR("there is no emitter, pattern or BulletML called '%s' in %s", name,
                    file ? gd_text(gd_get(file->resource, "source_path")) : "the world's files");
}

bw_bullet_type_id simulation_find_type(const simulation *sim, gd_value name) {
    const bw_bullet_type_id type = bw_bullet_type_find(sim->world, gd_text(name));
    if (type.generation == 0) {
        GD_ERROR("there is no bullet called '%s' in the world's files", gd_text(name));
    }
    return type;
}

gd_value simulation_type_name(const simulation *sim, bw_bullet_type_id type) {
    const size_t place = simulation_type_place(sim, type);
    return gd_as(place < sim->type_count ? sim->types[place].name : GD_NULL, GD(STRING));
}

/// Only a set can be removed, so each mesh has one to itself.
static const char *mesh_set(uint64_t number) {
    return gd_format("shape %.0f", (double)number);
}

uint64_t simulation_add_mesh(simulation *sim, shape_outline *outline) {
    if (outline->shape.kind != BW_SHAPE_MESH) {
        return 0;
    }
    bw_mesh_def def = bw_mesh_def_default();
    def.positions = &outline->corners->x;
    def.vertex_count = (uint32_t)outline->corner_count;
    def.triangle_count = def.vertex_count / 3;
    bw_set_begin(sim->world, mesh_set(++sim->mesh_count));
    outline->shape = bw_shape_mesh(bw_mesh_create(sim->world, &def));
    bw_set_commit(sim->world);
    return sim->mesh_count;
}

void simulation_remove_mesh(simulation *sim, uint64_t number) {
    if (number != 0) {
        bw_set_remove(sim->world, mesh_set(number));
    }
}

uint32_t simulation_groups(simulation *sim, gd_value names, uint32_t otherwise) {
    uint32_t mask = 0;
    for (size_t i = 0; i < gd_size(names); i++) {
        mask |= bw_group_create(sim->world, gd_text(gd_at(names, i)));
    }
    return gd_true(names) ? mask : otherwise;
}
