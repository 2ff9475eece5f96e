// The kinds of definition: the members of their defs, and how a save's def becomes a version.
#ifndef BW_WORLD_STORAGE_DEFS_H
#define BW_WORLD_STORAGE_DEFS_H

#include "base/storage/table.h"
#include "world/world.h"

extern const bw_definition_kind bw_definition_kinds[BW_REGISTRY_COUNT];

/// It is not static, since its forks refer to it.
extern const bw_table bw_pattern_def_table;

/// Room for the def of any kind.
typedef union bw_any_def {
    bw_bullet_def type;
    bw_pattern_def pattern;
    bw_emitter_def emitter_type;
    bw_mesh_def mesh;
} bw_any_def;

/// Writes the def of a version as a tagged item.
void bw_def_write(bw_writer *writer, const bw_registry *registry, uint32_t version);

/// Checks a def of a kind, as its entry point does, and makes a version; or returns BW_NONE.
uint32_t bw_def_create(bw_world *world, bw_errors *errors, uint32_t kind, const char *name,
                       bw_any_def *def);

#endif
