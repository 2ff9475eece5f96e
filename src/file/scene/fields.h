// The fields of a scene that is being played.
#ifndef BW_FILE_SCENE_FIELDS_H
#define BW_FILE_SCENE_FIELDS_H

#include "base/ticks.h"
#include "file/binding.h"

typedef struct bw_scene_fields {
    bw_binding binding;
    bw_field_id *ids; ///< In the file's order.
    uint32_t count;   ///< How many have been created.
} bw_scene_fields;

/// Creates them all in the world, where they are at time 0. Close them either way.
bool bw_scene_fields_create(bw_scene_fields *fields, bw_binding binding, bw_store *store,
                            bw_mistakes *mistakes);

/// Has them follow the parameters, and moves them during a coming step, in the scene's time. One
/// that the host has removed is left alone.
void bw_scene_fields_move(const bw_scene_fields *fields, bw_span step);

/// Removes from the world those that are left.
void bw_scene_fields_close(const bw_scene_fields *fields);

#endif
