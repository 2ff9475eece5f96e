// Installing a file's definitions in a world, as one set.
#include "file/binding.h"
#include "text/characters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bw_bullet_type_id bw_bound_bullet(bw_binding binding, bw_bullet_type_id id) {
    const char *name = bw_section_name(binding.file, BW_SECTION_BULLETS, id.index);
    return id.generation ? bw_set_find_bullet_type(binding.world, binding.file->set, name) : id;
}

bw_parameter_id bw_bound_parameter(bw_binding binding, bw_parameter_id id) {
    const char *name = bw_section_name(binding.file, BW_SECTION_PARAMETERS, id.index);
    return id.generation ? bw_parameter_find(binding.world, name) : id;
}

uint32_t bw_bound_groups(bw_binding binding, uint32_t mask) {
    if (mask == BW_GROUP_ALL) {
        return mask;
    }
    uint32_t bound = 0;
    for (uint32_t bit = 0; mask != 0; bit++, mask >>= 1) {
        if (mask & 1U) {
            bound |=
                bw_group_find(binding.world, bw_section_name(binding.file, BW_SECTION_GROUPS, bit));
        }
    }
    return bound;
}

bw_beam_def bw_bound_beam(bw_binding binding, const bw_beam_def *beam) {
    bw_beam_def bound = *beam;
    bound.hurts = bw_bound_groups(binding, beam->hurts);
    bound.stopped_by = bw_bound_groups(binding, beam->stopped_by);
    return bound;
}

bw_effects bw_bound_effects(bw_binding binding, const bw_effects *effects) {
    bw_effects bound = *effects;
    bound.aim = bw_bound_groups(binding, effects->aim);
    bound.groups = bw_bound_groups(binding, effects->groups);
    bound.become = bw_bound_bullet(binding, effects->become);
    if (effects->fire.generation) {
        const char *name = bw_section_name(binding.file, BW_SECTION_PATTERNS, effects->fire.index);
        bound.fire = bw_set_find_pattern(binding.world, binding.file->set, name);
    }
    return bound;
}

bool bw_bind_filter(bw_binding binding, const bw_filter *filter, bw_filter *bound,
                    bw_bullet_type_id *types) {
    *bound = *filter;
    bound->type = bw_bound_bullet(binding, filter->type);
    bound->types = types;
    bound->type_count = 0;
    for (uint32_t i = 0; i < filter->type_count; i++) {
        const bw_bullet_type_id type = bw_bound_bullet(binding, filter->types[i]);
        if (type.generation != 0) {
            types[bound->type_count++] = type;
        }
    }
    return bw_filter_names_types(bound) || !bw_filter_names_types(filter);
}

void bw_binding_set_name(char name[BW_MAX_NAME + 1], const char *prefix, const char *file_name) {
    char shown[BW_MAX_NAME + 1];
    bw_text_copy_printable(shown, sizeof shown - strlen(prefix), file_name);
    if (strcmp(shown, file_name) != 0) {
        const uint64_t digest = bw_digest_bytes(file_name, strlen(file_name));
        (void)snprintf(shown, sizeof shown, "%08lx%08lx", (unsigned long)(digest >> 32),
                       (unsigned long)(digest & UINT32_MAX));
    }
    memcpy(name, prefix, strlen(prefix) + 1);
    memcpy(name + strlen(prefix), shown, strlen(shown) + 1);
}

typedef struct installer {
    bw_binding binding;
    bw_mistakes *mistakes;
    bw_store scratch; ///< Holds the bound copies of arrays.
    bw_place place;   ///< Of what is being created.
} installer;

/// Patterns and emitter types may be named before they are created.
static bw_pattern_id declared_pattern(bw_binding binding, bw_pattern_id id) {
    const char *name = bw_section_name(binding.file, BW_SECTION_PATTERNS, id.index);
    return id.generation ? bw_pattern_declare(binding.world, name) : id;
}

static bw_emitter_type_id declared_emitter(bw_binding binding, bw_emitter_type_id id) {
    const char *name = bw_section_name(binding.file, BW_SECTION_EMITTERS, id.index);
    return id.generation ? bw_emitter_type_declare(binding.world, name) : id;
}

/// A copy of an array that may be changed. Null if it is empty or memory ran out.
static void *copy_of(installer *install, const void *items, size_t count, size_t item_size) {
    void *copy = count ? bw_store_take(&install->scratch, count, item_size) : NULL;
    if (count && !copy) {
        bw_mistake_memory(install->mistakes, install->place);
    }
    return copy ? memcpy(copy, items, count * item_size) : NULL;
}

static const bw_variation *bound_variations(installer *install, const bw_variation *variations,
                                            uint32_t count) {
    bw_variation *bound = copy_of(install, variations, count, sizeof *bound);
    for (uint32_t i = 0; bound && i < count; i++) {
        bound[i].parameter = bw_bound_parameter(install->binding, bound[i].parameter);
    }
    return bound;
}

static void bind_layer(installer *install, bw_layer *layer) {
    bw_bullet_type_id *types = copy_of(install, layer->bullets, layer->bullet_count, sizeof *types);
    for (uint32_t i = 0; types && i < layer->bullet_count; i++) {
        types[i] = bw_bound_bullet(install->binding, types[i]);
    }
    layer->bullets = types;
    layer->variations = bound_variations(install, layer->variations, layer->variation_count);
}

static void bind_pattern(installer *install, bw_pattern_def *def) {
    bw_layer *layers = copy_of(install, def->layers, def->layer_count, sizeof *layers);
    for (uint32_t i = 0; layers && i < def->layer_count; i++) {
        bind_layer(install, &layers[i]);
    }
    bw_pattern_def *arms = copy_of(install, def->fork, def->fork_count, sizeof *arms);
    for (uint32_t i = 0; arms && i < def->fork_count; i++) {
        bind_pattern(install, &arms[i]);
    }
    def->bullet = bw_bound_bullet(install->binding, def->bullet);
    def->layers = layers;
    def->fork = arms;
}

static const bw_change *bound_changes(installer *install, const bw_bullet_def *def) {
    bw_change *bound = copy_of(install, def->changes, def->change_count, sizeof *bound);
    for (uint32_t i = 0; bound && i < def->change_count; i++) {
        bound[i].groups = bw_bound_groups(install->binding, bound[i].groups);
        bound[i].effects = bw_bound_effects(install->binding, &bound[i].effects);
    }
    return bound;
}

static void bind_phase_change(installer *install, bw_phase *phase) {
    const bw_filter *filter = phase->filter;
    bw_bullet_type_id *types = copy_of(install, filter->types, filter->type_count, sizeof *types);
    if (types || filter->type_count == 0) {
        bw_filter bound;
        (void)bw_bind_filter(install->binding, filter, &bound, types); // All have been declared.
        const bw_effects effects = bw_bound_effects(install->binding, phase->change);
        phase->filter = copy_of(install, &bound, 1, sizeof bound);
        phase->change = copy_of(install, &effects, 1, sizeof effects);
    }
}

// Each of these creates one thing, by its number in the file, and returns false if it is refused.

static bool create_group(installer *install, uint32_t number) {
    const bw_binding binding = install->binding;
    return bw_group_create(binding.world, bw_section_name(binding.file, BW_SECTION_GROUPS, number));
}

static bool create_parameter(installer *install, uint32_t number) {
    const bw_file *file = install->binding.file;
    const char *name = bw_section_name(file, BW_SECTION_PARAMETERS, number);
    install->place = file->parameters[number].place;
    return bw_parameter_create(install->binding.world, name, file->parameters[number].value)
        .generation;
}

static bool declare_bullet(installer *install, uint32_t number) {
    const bw_model_bullet *bullet = &install->binding.file->bullets[number];
    install->place = bullet->place;
    return bw_bullet_type_declare(install->binding.world, bullet->def.name).generation;
}

static bool declare_pattern(installer *install, uint32_t number) {
    install->place = install->binding.file->patterns[number].place;
    return declared_pattern(install->binding, (bw_pattern_id){number, 1}).generation;
}

static bool declare_emitter(installer *install, uint32_t number) {
    install->place = install->binding.file->emitters[number].place;
    return declared_emitter(install->binding, (bw_emitter_type_id){number, 1}).generation;
}

static bool create_bullet(installer *install, uint32_t number) {
    const bw_binding binding = install->binding;
    bw_bullet_def def = binding.file->bullets[number].def;
    install->place = binding.file->bullets[number].place;
    bw_child *children = copy_of(install, def.children, def.child_count, sizeof *children);
    for (uint32_t i = 0; children && i < def.child_count; i++) {
        children[i].pattern = declared_pattern(binding, children[i].pattern);
        children[i].groups = bw_bound_groups(binding, children[i].groups);
    }
    def.children = children;
    def.changes = bound_changes(install, &def);
    bw_bullet_traits traits = def.traits ? *def.traits : bw_bullet_traits_default();
    traits.shootable.group = bw_bound_groups(binding, traits.shootable.group);
    def.traits = def.traits ? &traits : NULL;
    def.bounce.parried_by = bw_bound_groups(binding, def.bounce.parried_by);
    def.hurts = bw_bound_groups(binding, def.hurts);
    def.stopped_by = bw_bound_groups(binding, def.stopped_by);
    def.steering.homing_groups = bw_bound_groups(binding, def.steering.homing_groups);
    return bw_bullet_type_create(binding.world, &def).generation;
}

static bool create_pattern(installer *install, uint32_t number) {
    bw_pattern_def def = install->binding.file->patterns[number].def;
    install->place = install->binding.file->patterns[number].place;
    bind_pattern(install, &def);
    return bw_pattern_define(install->binding.world, &def).generation;
}

static bool create_emitter(installer *install, uint32_t number) {
    const bw_binding binding = install->binding;
    bw_emitter_def def = binding.file->emitters[number].def;
    install->place = binding.file->emitters[number].place;
    bw_phase *phases = copy_of(install, def.phases, def.phase_count, sizeof *phases);
    for (uint32_t i = 0; phases && i < def.phase_count; i++) {
        phases[i].emitter = declared_emitter(binding, phases[i].emitter);
        phases[i].parameter = bw_bound_parameter(binding, phases[i].parameter);
        if (phases[i].change) {
            bind_phase_change(install, &phases[i]);
        }
    }
    const bw_beam_def beam = def.beam ? bw_bound_beam(binding, def.beam) : (bw_beam_def){0};
    def.beam = def.beam ? &beam : NULL;
    def.phases = phases;
    def.variations = bound_variations(install, def.variations, def.variation_count);
    def.pattern = declared_pattern(binding, def.pattern);
    def.bullet = bw_bound_bullet(binding, def.bullet);
    def.aim_groups = bw_bound_groups(binding, def.aim_groups);
    return bw_emitter_type_create(binding.world, &def).generation;
}

typedef struct pass {
    bw_section section;
    const char *kind;
    bool (*create)(installer *install, uint32_t number);
} pass;

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/// In order of name, so that a tool which sorts a file's keys changes no id, and so no replay.
static bool create_section(installer *install, const pass *work) {
    const bw_lookup *lookup = &install->binding.file->names[work->section];
    const uint32_t count = bw_lookup_count(lookup);
    const char **names = copy_of(install, lookup->names.items, count, sizeof *names);
    if (!names) {
        return count == 0;
    }
    qsort(names, count, sizeof *names, compare_names);
    for (uint32_t i = 0; i < count; i++) {
        if (!work->create(install, bw_lookup_find(lookup, names[i])) ||
            bw_mistakes_any(install->mistakes)) {
            return bw_mistake_refusal(install->mistakes, install->place, install->binding.world,
                                      work->kind, names[i]);
        }
    }
    return true;
}

static bool create_all(installer *install) {
    static const pass passes[] = {
        {BW_SECTION_GROUPS, "group", create_group},
        {BW_SECTION_PARAMETERS, "parameter", create_parameter},
        {BW_SECTION_BULLETS, "bullet", declare_bullet},
        {BW_SECTION_PATTERNS, "pattern", declare_pattern},
        {BW_SECTION_EMITTERS, "emitter", declare_emitter},
        {BW_SECTION_BULLETS, "bullet", create_bullet},
        {BW_SECTION_PATTERNS, "pattern", create_pattern},
        {BW_SECTION_EMITTERS, "emitter", create_emitter},
    };
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++) {
        if (!create_section(install, &passes[i])) {
            return false;
        }
    }
    return true;
}

static bool install_set(const bw_file *file, bw_world *world, bw_mistakes *mistakes) {
    const char *name = file->set;
    if (bw_set_begin(world, name) != BW_OK) {
        return bw_mistake_refusal(mistakes, BW_FILE_START, world, "set", name);
    }
    installer install = {{file, world}, mistakes, .place = BW_FILE_START};
    const bool is_created = create_all(&install);
    bw_store_free(&install.scratch);
    if (!is_created) {
        (void)bw_set_cancel(world);
        return false;
    }
    return bw_set_commit(world) == BW_OK ||
           bw_mistake_refusal(mistakes, BW_FILE_START, world, "set", name);
}

bw_result bw_file_install(const bw_file *file, bw_world *world, bw_file_error *error) {
    bw_mistakes mistakes = bw_mistakes_begin(file ? file->name : NULL, error);
    if (bw_binding_check((bw_binding){file, world}, &mistakes)) {
        install_set(file, world, &mistakes);
    }
    return mistakes.result;
}

static uint32_t at_least_one(size_t count) {
    return count == 0 ? 1 : (uint32_t)(count < INT32_MAX ? count : INT32_MAX);
}

bw_world_def bw_model_definitions_def(const bw_file *file, size_t definition_bytes) {
    bw_world_def def = file->scene.world;
    def.max_bullet_types = at_least_one(bw_section_count(file, BW_SECTION_BULLETS));
    def.max_patterns = at_least_one(bw_section_count(file, BW_SECTION_PATTERNS));
    def.max_emitter_types = at_least_one(bw_section_count(file, BW_SECTION_EMITTERS));
    def.max_meshes = at_least_one(file->scene.meshes.count);
    def.max_definition_bytes = at_least_one(definition_bytes);
    return def;
}

static void try_install(bw_file *file, size_t definition_bytes, bw_mistakes *mistakes) {
    bw_world_def def = bw_model_definitions_def(file, definition_bytes);
    bw_error error;
    def.max_bullets = 1;
    if (bw_world_def_check(&def, &error) != BW_OK) {
        bw_mistake(mistakes, BW_FILE_START, "the file defines too much: %s", error.message);
        return;
    }
    const size_t size = bw_world_memory_size(&def);
    void *memory = malloc(size);
    bw_world *world = memory ? bw_world_init(&def, memory, size) : NULL;
    if (!world) {
        bw_mistake_memory(mistakes, BW_FILE_START);
    } else if (install_set(file, world, mistakes)) {
        file->definition_bytes = bw_world_stats(world).definition_bytes;
    }
    free(memory);
}

bool bw_model_validate(bw_file *file, bw_mistakes *mistakes) {
    const size_t most_bytes = (size_t)1 << 30;
    // A world's copy of the definitions is about as large as the file's own.
    for (size_t bytes = 65536 + file->store.size;; bytes *= 2) {
        bw_mistakes attempt = bw_mistakes_begin(mistakes->file_name, mistakes->error);
        try_install(file, bytes, &attempt);
        if (attempt.result != BW_ERROR_CAPACITY || bytes >= most_bytes) {
            *mistakes = attempt;
            return !bw_mistakes_any(mistakes);
        }
    }
}

bw_result bw_file_unload(bw_world *world, const char *name) {
    if (!name) {
        return bw_set_remove(world, NULL);
    }
    char set[BW_MAX_NAME + 1];
    bw_binding_set_name(set, "", name);
    return bw_set_remove(world, set);
}
