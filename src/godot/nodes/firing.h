// Starts an attack of any kind, for an emitter node or for a script.
#ifndef BW_GODOT_FIRING_H
#define BW_GODOT_FIRING_H

#include "simulation.h"

/// What BulletML plays with unless it is told otherwise: 32 of its pixels to a unit.
#define DEFAULT_BULLETML_SCALE 0.03125
#define DEFAULT_RANK 0.5

typedef struct launch {
    bw_fire_def fire;
    double rank, bulletml_scale;
    bool is_2d;
} launch;

/// Returns the run, whose id is 0 if it was refused.
attack_ref start_attack(simulation *sim, attack_ref attack, const launch *how);

#endif
