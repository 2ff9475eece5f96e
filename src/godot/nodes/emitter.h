// BulletweaveEmitter2D and BulletweaveEmitter3D: what fires an attack from a node.
#ifndef BW_GODOT_EMITTER_H
#define BW_GODOT_EMITTER_H

#include "simulation.h"

extern const gd_class emitter_class;

/// Stops what an emitter node was running in a snapshot, when the node itself is gone.
void emitter_discard(simulation *sim, gd_value saved);

#endif
