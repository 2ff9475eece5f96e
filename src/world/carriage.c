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

static bw_transform led_pose(const bw_world *world, const bw_attack_extra *extra, double when) {
    const bw_instant instant = {bw_world_now(world).step, when};
    const bw_pose leader =
        bw_mount_pose(&world->emitters.items[extra->carrier].mount, &world->targets, instant);
    const bw_pose offset = bw_pose_from(&extra->offset);
    return bw_transform_from(bw_pose_mul(&leader, &offset));
}

static void advance_follower(const bw_world *world, bw_attack *item, bw_attack_extra *extra) {
    extra->start = led_pose(world, extra, 0.0);
    item->jumped = !bw_transform_equal(&extra->start, &item->pose);
    item->pose = led_pose(world, extra, 1.0);
    item->moves = !bw_transform_equal(&extra->start, &item->pose);
}

void bw_carriage_follow(bw_world *world, uint32_t attack, uint32_t emitter, bw_transform muzzle) {
    bw_attack *const item = &world->attacks.items[attack];
    bw_attack_extra *const extra = &world->attacks.extras[attack];
    bw_carriage_send(world, attack, BW_NONE, bw_world_with_basis(world, muzzle));
    extra->carriage = BW_CARRIAGE_FOLLOWING;
    extra->carrier = emitter;
    extra->carrier_generation = bw_emitter_id_of(&world->emitters, emitter).generation;
    item->pose = led_pose(world, extra, 0.0);
    if (bw_world_is_stepping(world)) {
        advance_follower(world, item, extra);
    }
}

static void displace(bw_transform *transform, bw_vec way, double factor) {
    transform->position =
        bw_vec3_from(bw_add_scaled(bw_vec_from(transform->position), way, factor));
}

void bw_carriage_leave(bw_world *world, uint32_t attack) {
    bw_attack *const item = &world->attacks.items[attack];
    bw_attack_extra *const extra = &world->attacks.extras[attack];
    const bw_mount *const mount = &world->emitters.items[extra->carrier].mount;
    const bw_pose leader = bw_pose_from(&mount->offset);
    const bw_pose offset = bw_pose_from(&extra->offset);
    const bool is_carried = bw_mount_is_carried(mount, &world->targets);
    bw_carriage_send(world, attack, is_carried ? mount->carrier : BW_NONE,
                     bw_transform_from(bw_pose_mul(&leader, &offset)));
    extra->carriage = is_carried ? BW_CARRIAGE_ATTACHED : BW_CARRIAGE_NONE;
    if (bw_vec3_is_zero(mount->velocity)) {
        return;
    }
    // An attack drifts by its own age, so that much is taken out of the poses that it has.
    const bw_vec velocity = bw_vec_from(mount->velocity);
    const double age = bw_seconds_from(bw_attack_age(item, world->step.end));
    extra->velocity = mount->velocity;
    item->drifts = true;
    displace(&item->pose, velocity, -age);
    displace(&extra->start, velocity,
             bw_world_step_seconds(world) * (double)item->time_scale - age);
    if (is_carried) {
        const double when = bw_world_when(world, world->step.end);
        const bw_pose carrier = bw_piece_pose(&world->targets, mount->carrier, when);
        displace(&extra->offset, bw_unrotate(carrier.rotation, velocity),
                 bw_seconds_from(world->step.end - mount->since) - age);
    }
}

void bw_carriage_leave_all(bw_world *world, uint32_t emitter) {
    const bw_index_set *const restless = &world->attacks.restless;
    for (uint32_t i = bw_index_set_next(restless, 0); i != BW_NONE;
         i = bw_index_set_next(restless, i + 1)) {
        const bw_attack_extra *const extra = &world->attacks.extras[i];
        if (extra->carriage == BW_CARRIAGE_FOLLOWING && extra->carrier == emitter) {
            bw_carriage_leave(world, i);
        }
    }
}

uint32_t bw_carriage_carrier(const bw_world *world, uint32_t attack) {
    const bw_attack_extra *const extra = &world->attacks.extras[attack];
    const bool is_carried =
        (extra->carriage == BW_CARRIAGE_ATTACHING || extra->carriage == BW_CARRIAGE_ATTACHED) &&
        bw_piece_generation(&world->targets, extra->carrier) == extra->carrier_generation;
    return is_carried ? extra->carrier : BW_NONE;
}

void bw_carriage_advance(bw_world *world, uint32_t attack) {
    bw_attacks *const attacks = &world->attacks;
    bw_attack *const item = &attacks->items[attack];
    bw_attack_extra *const extra = &attacks->extras[attack];
    if (extra->carriage == BW_CARRIAGE_FOLLOWING) {
        advance_follower(world, item, extra);
        return;
    }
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
