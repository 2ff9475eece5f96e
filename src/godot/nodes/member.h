// How a target, a field or an emitter finds its world, and leaves it.
#ifndef BW_GODOT_MEMBER_H
#define BW_GODOT_MEMBER_H

#include "world_state.h"

/// Joins and leaves as a node of `kind` enters and exits the tree. Returns whether it has just
/// joined.
bool member_notified(member *self, const member_kind *kind, int32_t what);

/// Offers a world to the nodes that enter the tree, and to those in it that have none.
void members_notified(world_node *self, int32_t what);

/// Has the editor ask for a node's warnings again.
void member_review(void *self);

/// Where a node is in its world, which is ready.
placement member_placement(const member *self);

#endif
