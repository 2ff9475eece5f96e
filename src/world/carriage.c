// Works out where restless attacks start and end a step.
#include "world/carriage.h"

static bw_transform carried_pose(const bw_targets *targets, const bw_attack_extra *extra,
                                 double when) {
    const bw_pose carrier = bw_piece_pose(targets, extra->carrier, when);
    const bw_pose offset = bw_pose_from(&extra->offset);
    return bw_transform_from(bw_pose_mul(&carrier, &offset));
}

void bw_carriage_send(bw_world *world, uint32_t attack, uint32_t piece, bw_transform offset) {
    bw_attack_extra *const extra = &world->attacks.extras[attack];
    const bool is_carried = piece != BW_NONE;
    extra->offset = offset;
    extra->carriage = is_carried ? BW_CARRIAGE_ATTACHING : BW_CARRIAGE_MOVE;
    extra->carrier = is_carried ? piece : 0;
    extra->carrier_generation = is_carried ? bw_piece_generation(&world->targets, piece) : 0;
    bw_index_set_put(&world->attacks.restless, attack, true);
}

void bw_carriage_mount(bw_world *world, uint32_t attack, uint32_t piece) {
    bw_attack *const item = &world->attacks.items[attack];
    bw_attack_extra *const extra = &world->attacks.extras[attack];
    bw_carriage_send(world, attack, piece, item->pose);
    extra->carriage = BW_CARRIAGE_ATTACHED;
    item->pose = carried_pose(&world->targets, extra, 0.0);
    if (bw_world_is_stepping(world)) {
        bw_carriage_advance(world, attack);
    }
}

uint32_t bw_carriage_carrier(const bw_world *world, uint32_t attack) {
    const bw_attack_extra *const extra = &world->attacks.extras[attack];
    const bool is_carried =
        extra->carriage >= BW_CARRIAGE_ATTACHING &&
        bw_piece_generation(&world->targets, extra->carrier) == extra->carrier_generation;
    return is_carried ? extra->carrier : BW_NONE;
}

void bw_carriage_advance(bw_world *world, uint32_t attack) {
    bw_attacks *const attacks = &world->attacks;
    bw_attack *const item = &attacks->items[attack];
    bw_attack_extra *const extra = &attacks->extras[attack];
    const bool is_carried = bw_carriage_carrier(world, attack) != BW_NONE;
    item->moves = false;
    item->jumped = false;
    if (!is_carried && extra->carriage != BW_CARRIAGE_MOVE) {
        extra->carriage = BW_CARRIAGE_NONE;
        bw_index_set_put(&attacks->restless, attack, false);
        return;
    }
    if (extra->carriage == BW_CARRIAGE_ATTACHED) {
        extra->start = carried_pose(&world->targets, extra, 0.0);
        item->jumped = !bw_transform_equal(&extra->start, &item->pose);
    } else {
        const bw_ticks start = world->step.start;
        extra->start =
            bw_attack_pose(attacks, attack, world->step, start, bw_attack_age(item, start));
        item->drifts = false;
    }
    item->pose = is_carried ? carried_pose(&world->targets, extra, 1.0) : extra->offset;
    item->moves = !bw_transform_equal(&extra->start, &item->pose);
    extra->carriage = is_carried ? BW_CARRIAGE_ATTACHED : BW_CARRIAGE_NONE;
}

void bw_carriage_advance_all(bw_world *world) {
    const bw_index_set *const restless = &world->attacks.restless;
    for (uint32_t i = restless->count > 0 ? bw_index_set_next(restless, 0) : BW_NONE; i != BW_NONE;
         i = bw_index_set_next(restless, i + 1)) {
        bw_carriage_advance(world, i);
    }
}
