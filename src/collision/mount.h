// What holds an emitter or a beam: it stands, drifts, is moved by the host or rides on a target.
#ifndef BW_COLLISION_MOUNT_H
#define BW_COLLISION_MOUNT_H

#include "base/ticks.h"
#include "collision/targets.h"

/// A time within a step. Between steps, the step is empty and the fraction is 0.
typedef struct bw_instant {
    bw_span step;
    double fraction;
} bw_instant;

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
typedef struct bw_stride {
    double travel, turn;
} bw_stride;

/// A mount at `transform`: relative to the piece `carrier`, or in the world if that is BW_NONE.
bw_mount bw_mount_at(const bw_targets *targets, uint32_t carrier, bw_transform transform);

bw_pose bw_mount_pose(const bw_mount *mount, const bw_targets *targets, bw_instant instant);

/// The velocity of a point in a mount's frame. Between steps, a carrier has that of the last step.
bw_vec bw_mount_velocity(const bw_mount *mount, const bw_targets *targets, bw_instant instant,
                         bw_vec point);

/// The stride of a frame at `point` in a mount's own.
bw_stride bw_mount_stride(const bw_mount *mount, const bw_targets *targets, bw_span step,
                          bw_vec point);

/// The stride of a piece in its target's frame, or of a target in the world.
bw_stride bw_piece_stride(const bw_piece *piece);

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

BW_INLINE double bw_span_seconds(bw_span span) {
    return bw_seconds_from(span.end - span.start);
}

/// The seconds from `moment` to an instant.
BW_INLINE double bw_seconds_since(bw_ticks moment, bw_instant instant) {
    return bw_seconds_from(instant.step.start - moment) +
           instant.fraction * bw_span_seconds(instant.step);
}

#endif
