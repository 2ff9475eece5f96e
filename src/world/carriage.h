// Moves attacks that the host moves, that targets carry, or that follow emitters.
#ifndef BW_WORLD_CARRIAGE_H
#define BW_WORLD_CARRIAGE_H

#include "world/world.h"

/// Makes a new attack's pose its offset from a piece, which carries it from now on.
void bw_carriage_mount(bw_world *world, uint32_t attack, uint32_t piece);

/// From the next step on, takes an attack to `offset` (see bw_world_with_basis) from a piece, or
/// from the origin if that is BW_NONE.
void bw_carriage_send(bw_world *world, uint32_t attack, uint32_t piece, bw_transform offset);

/// Keeps a new attack at `muzzle`, a transform in the host's axes, from an emitter.
void bw_carriage_follow(bw_world *world, uint32_t attack, uint32_t emitter, bw_transform muzzle);

/// Gives an attack the drift and the carrier of the emitter that it follows, which is ending.
void bw_carriage_leave(bw_world *world, uint32_t attack);

void bw_carriage_leave_all(bw_world *world, uint32_t emitter);

/// Gives a restless attack its poses for the step that has begun.
void bw_carriage_advance(bw_world *world, uint32_t attack);

void bw_carriage_advance_all(bw_world *world);

/// The piece that carries an attack, or BW_NONE.
uint32_t bw_carriage_carrier(const bw_world *world, uint32_t attack);

#endif
