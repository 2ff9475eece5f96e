// Moves the attacks and beams that follow an emitter.
#ifndef BW_EMITTERS_FOLLOWERS_H
#define BW_EMITTERS_FOLLOWERS_H

#include "emitters/emitter.h"

/// Keeps a new attack at `muzzle`, a transform in the host's axes, from an emitter on a route.
void bw_follower_add(bw_emitting *with, uint32_t attack, uint32_t emitter, bw_transform muzzle,
                     const bw_route *route);

/// Gives an attack the drift and the carrier of the emitter that it follows, which is ending.
void bw_follower_leave(bw_emitting *with, uint32_t attack);

void bw_followers_leave(bw_emitting *with, uint32_t emitter);

/// Gives each beam that follows an emitter the mount of that.
void bw_beams_follow_leaders(bw_emitting *with);

/// Gives what follows an emitter its pace, and each such attack its poses, for the step that has
/// begun.
void bw_followers_advance(bw_emitting *with);

#endif
