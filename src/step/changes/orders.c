// Picks the bullets of an order, and hands them on to be changed together.
#include "step/changes/orders.h"
#include "attacks/commit/deaths.h"
#include "step/changes/bulk.h"
#include "world/late.h"
#include "world/picker.h"

static void carry_out(bw_world *world, const bw_ownership *owner, const bw_effects *effects) {
    // They may point into a type whose last bullet is about to go.
    const bw_effects copy = *effects;
    bw_contact_pass pass = bw_contact_pass_of(world);
    if (!world->env.is_stepping) {
        bw_allow_children(world);
        bw_targets_refresh(&world->targets);
    }
    bw_bulk_order(&pass, owner, &copy);
}

size_t bw_order_picked(bw_world *world, const bw_filter *filter, const bw_ownership *owner,
                       const bw_effects *effects) {
    bw_rows *const rows = &world->bullets.rows;
    bw_bullets_end_due(&world->bullets, &world->events, BW_NEVER);
    bw_rows_sequence(rows);
    bw_picker walk;
    bw_picker_begin(&walk, &world->bullets, filter);
    while (bw_picker_next(&walk)) {
        const uint32_t slot = rows->records[walk.row].id.index;
        // What an emitter did in the age that it sweeps is too late for the bullets that have flown
        // on.
        if (world->late == NULL || bw_late_has(world->late, slot)) {
            bw_index_set_add(&world->contacts.picked, slot);
        }
    }
    const size_t count = world->contacts.picked.count;
    carry_out(world, owner, effects);
    return count;
}

void bw_order_one(bw_world *world, uint32_t slot, const bw_ownership *owner,
                  const bw_effects *effects) {
    bw_index_set_add(&world->contacts.picked, slot);
    carry_out(world, owner, effects);
}

void bw_order_phase(void *world, const bw_filter *filter, const bw_effects *effects) {
    (void)bw_order_picked(world, filter, NULL, effects);
}
