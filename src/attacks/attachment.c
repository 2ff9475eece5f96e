// Works out where moving attacks start and end a step.
#include "attacks/attachment.h"
#include "collision/mount.h"

static bw_transform carried_pose(const bw_targets *targets, const bw_attack_extra *extra,
                                 double when) {
    const bw_pose carrier = bw_piece_pose(targets, extra->carrier, when);
    const bw_pose offset = bw_pose_from(&extra->offset);
    return bw_transform_from(bw_pose_mul(&carrier, &offset));
}

void bw_attachment_send(bw_bullets *bullets, const bw_targets *targets, uint32_t attack,
                        uint32_t piece, bw_transform offset) {
    bw_attack_extra *const extra = &bullets->attacks.extras[attack];
    const bool is_carried = piece != BW_NONE;
    extra->offset = offset;
    bw_attack_set_attachment(extra, is_carried ? BW_ATTACHMENT_ATTACHING : BW_ATTACHMENT_MOVE,
                             is_carried ? piece : 0,
                             is_carried ? bw_piece_generation(targets, piece) : 0);
    bw_index_set_put(&bullets->attacks.moving, attack, true);
}

void bw_attachment_mount(bw_bullets *bullets, const bw_targets *targets, uint32_t attack,
                         uint32_t piece) {
    bw_attack *const item = &bullets->attacks.items[attack];
    bw_attack_extra *const extra = &bullets->attacks.extras[attack];
    bw_attachment_send(bullets, targets, attack, piece, item->pose);
    extra->attachment = BW_ATTACHMENT_ATTACHED;
    item->pose = carried_pose(targets, extra, 0.0);
    if (bullets->env->is_stepping) {
        bw_attachment_advance(bullets, targets, attack);
    }
}

uint32_t bw_attachment_carrier(const bw_bullets *bullets, const bw_targets *targets,
                               uint32_t attack) {
    const bw_attack_extra *const extra = &bullets->attacks.extras[attack];
    const bool is_carried =
        (extra->attachment == BW_ATTACHMENT_ATTACHING ||
         extra->attachment == BW_ATTACHMENT_ATTACHED) &&
        bw_piece_generation(targets, extra->carrier) == extra->carrier_generation;
    return is_carried ? extra->carrier : BW_NONE;
}

void bw_attachment_advance(bw_bullets *bullets, const bw_targets *targets, uint32_t attack) {
    bw_attacks *const attacks = &bullets->attacks;
    bw_attack *const item = &attacks->items[attack];
    bw_attack_extra *const extra = &attacks->extras[attack];
    if (extra->attachment == BW_ATTACHMENT_FOLLOWING) {
        return; // Its emitter moves it.
    }
    const bool is_carried = bw_attachment_carrier(bullets, targets, attack) != BW_NONE;
    item->moves = false;
    item->jumped = false;
    if (!is_carried && extra->attachment != BW_ATTACHMENT_MOVE) {
        extra->attachment = BW_ATTACHMENT_NONE;
        bw_index_set_put(&attacks->moving, attack, false);
        return;
    }
    if (extra->attachment == BW_ATTACHMENT_ATTACHED) {
        extra->start = carried_pose(targets, extra, 0.0);
        item->jumped = !bw_transform_equal(&extra->start, &item->pose);
    } else {
        const bw_ticks start = bullets->env->step.start;
        extra->start =
            bw_attack_pose(attacks, attack, bullets->env->step, start, bw_attack_age(item, start));
        item->drifts = false;
        extra->route = (bw_route){.pace = 0.0};
    }
    item->pose = is_carried ? carried_pose(targets, extra, 1.0) : extra->offset;
    item->moves = !bw_transform_equal(&extra->start, &item->pose);
    bw_attack_set_pivot(item, extra,
                        extra->attachment == BW_ATTACHMENT_ATTACHED
                            ? bw_piece_pivot(targets, extra->carrier)
                            : bw_vec_from(item->pose.position));
    extra->attachment = is_carried ? BW_ATTACHMENT_ATTACHED : BW_ATTACHMENT_NONE;
}

void bw_attachment_advance_all(bw_bullets *bullets, const bw_targets *targets) {
    const bw_index_set *const moving = &bullets->attacks.moving;
    for (uint32_t i = moving->count > 0 ? bw_index_set_next(moving, 0) : BW_NONE; i != BW_NONE;
         i = bw_index_set_next(moving, i + 1)) {
        bw_attachment_advance(bullets, targets, i);
    }
}
