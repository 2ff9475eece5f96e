// Poses what follows an emitter from that emitter's mount.
#include "emitters/followers.h"
#include "attacks/attachment.h"

static bw_transform led_pose(const bw_emitting *with, const bw_attack_extra *extra, double when) {
    const bw_instant instant = {bw_env_now(with->firing.bullets->env).step, when};
    const bw_pose leader =
        bw_mount_pose(&with->emitters->items[extra->carrier].mount, with->firing.targets, instant);
    const bw_pose offset = bw_pose_from(&extra->offset);
    return bw_transform_from(bw_pose_mul(&leader, &offset));
}

static void displace(bw_transform *transform, bw_vec way, double factor) {
    transform->position =
        bw_vec3_from(bw_add_scaled(bw_vec_from(transform->position), way, factor));
}

static void advance_follower(const bw_emitting *with, bw_attack *item, bw_attack_extra *extra) {
    const bw_mount *const mount = &with->emitters->items[extra->carrier].mount;
    const bw_ticks wait = mount->since - with->firing.bullets->env->step.start;
    extra->start = led_pose(with, extra, 0.0);
    if (wait > 0) { // A drift that begins within the step is drawn back to its start.
        displace(&extra->start, bw_vec_from(mount->velocity), -bw_seconds_from(wait));
    }
    item->jumped = !bw_transform_equal(&extra->start, &item->pose);
    item->pose = led_pose(with, extra, 1.0);
    item->moves = !bw_transform_equal(&extra->start, &item->pose);
    const bw_targets *const targets = with->firing.targets;
    const bw_instant end = {bw_env_now(with->firing.bullets->env).step, 1.0};
    const bw_vec pivot = bw_mount_is_carried(mount, targets)
                             ? bw_piece_pivot(targets, mount->carrier)
                             : bw_vec_from(mount->to.position);
    bw_attack_set_pivot(item, extra,
                        bw_add_scaled(pivot, bw_vec_from(mount->velocity),
                                      bw_max(bw_seconds_since(mount->since, end), 0.0)));
}

void bw_follower_add(bw_emitting *with, uint32_t attack, uint32_t emitter, bw_transform muzzle,
                     const bw_route *route) {
    bw_attack *const item = &with->firing.bullets->attacks.items[attack];
    bw_attack_extra *const extra = &with->firing.bullets->attacks.extras[attack];
    bw_attachment_send(with->firing.bullets, with->firing.targets, attack, BW_NONE,
                       bw_env_with_basis(with->firing.bullets->env, muzzle));
    bw_attack_set_attachment(extra, BW_ATTACHMENT_FOLLOWING, emitter,
                             bw_emitter_id_of(with->emitters, emitter).generation);
    extra->route = *route;
    item->drifts = bw_route_exists(route);
    item->pose = led_pose(with, extra, 0.0);
    if (with->firing.bullets->env->is_stepping) {
        advance_follower(with, item, extra);
    }
}

void bw_follower_leave(bw_emitting *with, uint32_t attack) {
    bw_attack *const item = &with->firing.bullets->attacks.items[attack];
    bw_attack_extra *const extra = &with->firing.bullets->attacks.extras[attack];
    const bw_mount *const mount = &with->emitters->items[extra->carrier].mount;
    const bw_pose leader = bw_pose_from(&mount->offset);
    const bw_pose offset = bw_pose_from(&extra->offset);
    const bool is_carried = bw_mount_is_carried(mount, with->firing.targets);
    bw_attachment_send(with->firing.bullets, with->firing.targets, attack,
                       is_carried ? mount->carrier : BW_NONE,
                       bw_transform_from(bw_pose_mul(&leader, &offset)));
    extra->attachment = is_carried ? BW_ATTACHMENT_ATTACHED : BW_ATTACHMENT_NONE;
    if (bw_vec3_is_zero(mount->velocity)) {
        return;
    }
    // The attack takes the drift over, so that is taken out of the poses that it has.
    bw_bullets *const bullets = with->firing.bullets;
    const bw_ticks now = bullets->env->step.end;
    const bw_ticks age = bw_unscaled_age(item, now);
    extra->velocity = mount->velocity;
    extra->head_start = is_carried ? (float)bw_seconds_from(now - mount->since - age) : 0.0f;
    extra->drifts_with_world = true;
    item->drifts = true;
    const bw_vec velocity = bw_vec_from(mount->velocity);
    const double drifted = bw_seconds_from(age) + (double)extra->head_start;
    const bw_ticks in_step = now - bullets->env->step.start;
    displace(&item->pose, velocity, -drifted);
    displace(&extra->start, velocity, bw_seconds_from(in_step) - drifted);
    // That rounds the places of its bullets another way.
    const bw_nodes *const nodes = &bullets->attacks.nodes;
    for (uint32_t leaf = bw_tree_first_leaf(nodes, item->root); leaf != BW_NONE;
         leaf = bw_tree_next_leaf(nodes, leaf)) {
        bw_bit_set(bullets->rows.masks[BW_UNPLACED],
                   bullets->rows.ring.rows[bw_leaf_slot(nodes, leaf)]);
    }
}

/// Has a route go at its emitter's time scale from a moment on. A call that sets that leaves the
/// route alone, since the last step may still be drawn.
static void keep_pace(const bw_emitting *with, bw_route *route, uint32_t emitter, bw_ticks moment) {
    const double pace = with->emitters->items[emitter].time_scale;
    if (bw_route_exists(route) && route->pace != pace) {
        bw_route_set_pace(route, moment, pace);
    }
}

void bw_followers_leave(bw_emitting *with, uint32_t emitter) {
    const bw_ticks now = with->firing.bullets->env->step.end;
    const bw_index_set *const moving = &with->firing.bullets->attacks.moving;
    for (uint32_t i = bw_index_set_next(moving, 0); i != BW_NONE;
         i = bw_index_set_next(moving, i + 1)) {
        bw_attack_extra *const extra = &with->firing.bullets->attacks.extras[i];
        if (extra->attachment == BW_ATTACHMENT_FOLLOWING && extra->carrier == emitter) {
            keep_pace(with, &extra->route, emitter, now);
            bw_follower_leave(with, i);
        }
    }
    bw_beams *const beams = with->beams;
    for (uint32_t i = bw_beams_next(beams, 0); i != BW_NONE; i = bw_beams_next(beams, i + 1)) {
        bw_beam *const beam = &beams->items[i];
        if (bw_emitters_have(with->emitters, beam->leader) && beam->leader.index == emitter) {
            keep_pace(with, &beam->route, emitter, now);
        }
    }
}

void bw_beams_follow_leaders(bw_emitting *with) {
    bw_beams *const beams = with->beams;
    for (uint32_t i = bw_beams_next(beams, 0); i != BW_NONE; i = bw_beams_next(beams, i + 1)) {
        bw_beam *const beam = &beams->items[i];
        if (bw_emitters_have(with->emitters, beam->leader)) {
            beam->mount = with->emitters->items[beam->leader.index].mount;
        }
    }
}

void bw_followers_advance(bw_emitting *with) {
    const bw_ticks start = with->firing.bullets->env->step.start;
    bw_attacks *const attacks = &with->firing.bullets->attacks;
    for (uint32_t i = attacks->moving.count > 0 ? bw_index_set_next(&attacks->moving, 0) : BW_NONE;
         i != BW_NONE; i = bw_index_set_next(&attacks->moving, i + 1)) {
        bw_attack_extra *const extra = &attacks->extras[i];
        if (extra->attachment == BW_ATTACHMENT_FOLLOWING) {
            keep_pace(with, &extra->route, extra->carrier, start);
            advance_follower(with, &attacks->items[i], extra);
        }
    }
    bw_beams *const beams = with->beams;
    for (uint32_t i = bw_beams_next(beams, 0); i != BW_NONE; i = bw_beams_next(beams, i + 1)) {
        bw_beam *const beam = &beams->items[i];
        if (bw_emitters_have(with->emitters, beam->leader)) {
            keep_pace(with, &beam->route, beam->leader.index, start);
        }
    }
}
