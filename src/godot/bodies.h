// Lets bullets hit Godot's own bodies and tile maps, by answering the library's cast hook.
#ifndef BW_GODOT_BODIES_H
#define BW_GODOT_BODIES_H

#include "space.h"

#include <bulletweave/hooks.h>

typedef struct bodies {
    const world_space *space;
    GDExtensionObjectPtr node; ///< Whose physics space is asked.
    gd_value ball;             ///< The RID of a circle or a sphere, which each query resizes.
    gd_value sweep, ray;       ///< The parameters of queries.
    uint32_t mask;             ///< Of the physics layers; 0 while it is closed.
} bodies;

/// Gives `world` a boundless target for each physics layer in `mask`, in a group of the layer's
/// name. A hit on one has the instance id of the body as its `part_user_data`.
/// `self` and `space` must stay where they are.
void bodies_open(bodies *self, bw_world *world, const world_space *space, GDExtensionObjectPtr node,
                 uint32_t mask);

/// Brings the layers' targets in line with the mask and the layers' names, after a load has brought
/// those of the save. `self` may be closed.
void bodies_match_layers(const bodies *self, bw_world *world);

/// It may be closed already.
void bodies_close(bodies *self);

#endif
