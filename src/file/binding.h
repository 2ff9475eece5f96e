// Turns the ids and group masks in a file's defs into those of one world.
#ifndef BW_FILE_BINDING_H
#define BW_FILE_BINDING_H

#include "file/model.h"

typedef struct bw_binding {
    const bw_file *file;
    bw_world *world;
} bw_binding;

/// Refuses a null file or world.
static inline bool bw_binding_check(bw_binding binding, bw_mistakes *mistakes) {
    if (binding.file && binding.world) {
        return true;
    }
    bw_mistake_result(mistakes, BW_FILE_START, BW_ERROR_ARGUMENT,
                      binding.file ? "world is null" : "file is null");
    return false;
}

// Each finds its name in the world. A null id stays null, and one whose definition a reload has
// removed becomes null: such a `become` or `fire` is left out of its effects.

bw_bullet_type_id bw_bound_bullet(bw_binding binding, bw_bullet_type_id id);
bw_parameter_id bw_bound_parameter(bw_binding binding, bw_parameter_id id);
uint32_t bw_bound_groups(bw_binding binding, uint32_t mask);
bw_beam_def bw_bound_beam(bw_binding binding, const bw_beam_def *beam);
bw_effects bw_bound_effects(bw_binding binding, const bw_effects *effects);

static inline bool bw_filter_names_types(const bw_filter *filter) {
    return filter->type.generation != 0 || filter->type_count > 0;
}

/// Writes a filter without the types that have been removed. It points to `types`, which has room
/// for all. Returns false if it has lost every one: it must then pick nothing, but `bound` would
/// pick any type.
bool bw_bind_filter(bw_binding binding, const bw_filter *filter, bw_filter *bound,
                    bw_bullet_type_id *types);

/// Writes the name of a file's set of definitions: `prefix`, then the file's name, or a hash of it
/// if that is too long or not printable.
void bw_binding_set_name(char name[BW_MAX_NAME + 1], const char *prefix, const char *file_name);

#endif
