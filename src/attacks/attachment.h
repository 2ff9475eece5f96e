// Moves attacks that the host moves, that targets carry, or that follow emitters.
#ifndef BW_ATTACKS_ATTACHMENT_H
#define BW_ATTACKS_ATTACHMENT_H

#include "attacks/bullet.h"

/// Makes a new attack's pose its offset from a piece, which carries it from now on.
void bw_attachment_mount(bw_bullets *bullets, const bw_targets *targets, uint32_t attack,
                         uint32_t piece);

/// From the next step on, takes an attack to `offset` (see bw_env_with_basis) from a piece, or
/// from the origin if that is BW_NONE.
void bw_attachment_send(bw_bullets *bullets, const bw_targets *targets, uint32_t attack,
                        uint32_t piece, bw_transform offset);

/// Gives a moving attack its poses for the step that has begun.
void bw_attachment_advance(bw_bullets *bullets, const bw_targets *targets, uint32_t attack);

void bw_attachment_advance_all(bw_bullets *bullets, const bw_targets *targets);

/// The piece that carries an attack, or BW_NONE.
uint32_t bw_attachment_carrier(const bw_bullets *bullets, const bw_targets *targets,
                               uint32_t attack);

/// Has an attack, whose poses for the step are set, turn about the point where `pivot` ends it.
BW_INLINE void bw_attack_set_pivot(const bw_attack *item, bw_attack_extra *extra, bw_vec pivot) {
    const bw_pose pose = bw_pose_from(&item->pose);
    const bool turns = !bw_quat_equal(extra->start.rotation, item->pose.rotation);
    extra->pivot = turns ? bw_vec3_from(bw_to_local(&pose, pivot)) : (bw_vec3){0.0f, 0.0f, 0.0f};
}

#endif
