// Changes that the host, or a phase, orders for the bullets of a world.
#ifndef BW_STEP_CHANGES_ORDERS_H
#define BW_STEP_CHANGES_ORDERS_H

#include "attacks/become.h"
#include "step/contact_pass.h"
#include "world/world.h"

/// Parries the bullets that a checked filter picks, unless `owner` is null, and applies checked
/// effects to them. Returns how many. It acts between steps, or at the end of a slice.
size_t bw_order_picked(bw_world *world, const bw_filter *filter, const bw_ownership *owner,
                       const bw_effects *effects);

/// Likewise for a phase of one of the world's emitters, as their `change`.
void bw_order_phase(void *world, const bw_filter *filter, const bw_effects *effects);

/// Likewise for the bullet in one slot.
void bw_order_one(bw_world *world, uint32_t slot, const bw_ownership *owner,
                  const bw_effects *effects);

BW_INLINE bw_contact_pass bw_contact_pass_of(bw_world *world) {
    return (bw_contact_pass){
        &world->env,    &world->bullets, &world->targets, &world->beams,           &world->events,
        &world->errors, &world->stats,   &world->host,    &world->emitting.firing, &world->contacts,
        false};
}

/// Gives a step, or a call between steps, its allowance of child attacks.
BW_INLINE void bw_allow_children(bw_world *world) {
    world->contacts.children_left = world->env.def.max_child_attacks;
    world->contacts.cascades = 0;
    world->contacts.has_dropped = false;
}

#endif
