// What holds an emitter or a beam: it stands, drifts, is moved by the host or rides on a target.
#ifndef BW_COLLISION_MOUNT_H
#define BW_COLLISION_MOUNT_H

#include "base/env.h"
#include "collision/targets.h"
#include <bulletweave/attacks.h>

typedef struct bw_mount {
    bw_ticks since; ///< When its drift begins.
    /// At the start and the end of the coming, or running, step, before drift. While it has a
    /// carrier, these are where it stays if that is removed.
    bw_transform from, to;
    bw_transform offset; ///< From its carrier.
    bw_vec3 velocity;
    uint32_t carrier, carrier_generation; ///< A piece of a target; the generation is 0 for none.
} bw_mount;

/// Bounds on how far a frame goes, and how far it turns, in a whole step.
typedef struct bw_motion_bound {
    double travel, turn;
} bw_motion_bound;

/// A mount at `transform`: relative to the piece `carrier`, or in the world if that is BW_NONE.
bw_mount bw_mount_at(const bw_targets *targets, uint32_t carrier, bw_transform transform);

bw_pose bw_mount_pose(const bw_mount *mount, const bw_targets *targets, bw_instant instant);

/// The velocity of a point in a mount's frame. Between steps, a carrier has that of the last step.
bw_vec bw_mount_velocity(const bw_mount *mount, const bw_targets *targets, bw_instant instant,
                         bw_vec point);

/// The stride of a frame at `point` in a mount's own.
bw_motion_bound bw_mount_motion_bound(const bw_mount *mount, const bw_targets *targets,
                                      bw_span step, bw_vec point);

/// The stride of a piece in its target's frame, or of a target in the world. Its growth counts as
/// a turn.
bw_motion_bound bw_piece_motion_bound(const bw_piece *piece);

/// Leaves a mount where it is at an instant, with no drift and no carrier.
void bw_mount_stop(bw_mount *mount, const bw_targets *targets, bw_instant instant);

/// Ends a step: the mount is now where it was going.
void bw_mount_settle(bw_mount *mount, const bw_targets *targets);

/// Makes `origin` the new (0, 0, 0).
void bw_mount_shift(bw_mount *mount, bw_vec origin);

BW_INLINE bool bw_mount_is_carried(const bw_mount *mount, const bw_targets *targets) {
    return mount->carrier_generation != 0 &&
           bw_piece_generation(targets, mount->carrier) == mount->carrier_generation;
}

/// The target that a mount rides on, or a null id.
BW_INLINE bw_target_id bw_mount_target(const bw_mount *mount, const bw_targets *targets) {
    return bw_mount_is_carried(mount, targets) ? bw_piece_target_id(targets, mount->carrier)
                                               : (bw_target_id){0, 0};
}

/// The mount that a checked def asks for, whose drift has run for `def->age` at `moment`.
bw_mount bw_mount_for(const bw_targets *targets, const bw_fire_def *def, bw_ticks moment);

/// Whether a mount rides on something that has broken.
BW_INLINE bool bw_mount_is_wrecked(const bw_mount *mount, const bw_targets *targets) {
    return bw_mount_is_carried(mount, targets) && bw_piece_is_broken(targets, mount->carrier);
}

/// The point in the world about which what a piece carries turns, at the end of the step.
bw_vec bw_piece_pivot(const bw_targets *targets, uint32_t piece);

#endif
