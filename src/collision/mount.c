// Poses mounts, and bounds their motion.
#include "collision/mount.h"

/// The share of a step over which a velocity is measured.
#define VELOCITY_SHARE 1e-4

static bw_pose pose_before_drift(const bw_mount *mount, const bw_targets *targets,
                                 double fraction) {
    if (!bw_mount_is_carried(mount, targets)) {
        return bw_pose_between(&mount->from, &mount->to, targets->are_held ? 0.0 : fraction);
    }
    const bw_pose carrier = bw_piece_pose(targets, mount->carrier, fraction);
    const bw_pose offset = bw_pose_from(&mount->offset);
    return bw_pose_mul(&carrier, &offset);
}

bw_mount bw_mount_at(const bw_targets *targets, uint32_t carrier, bw_transform transform) {
    bw_mount mount = {.from = bw_transform_unit(transform), .offset = bw_transform_at(0, 0, 0)};
    if (carrier != BW_NONE) {
        mount.offset = mount.from;
        mount.carrier = carrier;
        mount.carrier_generation = bw_piece_generation(targets, carrier);
        mount.from = bw_transform_from(pose_before_drift(&mount, targets, 0.0));
    }
    mount.to = mount.from;
    return mount;
}

bw_pose bw_mount_pose(const bw_mount *mount, const bw_targets *targets, bw_instant instant) {
    bw_pose pose = pose_before_drift(mount, targets, instant.fraction);
    pose.position = bw_add_scaled(pose.position, bw_vec_from(mount->velocity),
                                  bw_max(bw_seconds_since(mount->since, instant), 0.0));
    return pose;
}

bw_vec bw_mount_velocity(const bw_mount *mount, const bw_targets *targets, bw_instant instant,
                         bw_vec point) {
    const bw_vec drift = bw_vec_from(mount->velocity);
    if (instant.step.end == instant.step.start) {
        const bw_target_id target = bw_mount_target(mount, targets);
        return target.generation == 0
                   ? drift
                   : bw_add(drift, bw_vec_from(targets->items[target.index].velocity));
    }
    const double before = bw_max(instant.fraction - VELOCITY_SHARE, 0.0);
    const double after = bw_min(instant.fraction + VELOCITY_SHARE, 1.0);
    const bw_pose first = pose_before_drift(mount, targets, before);
    const bw_pose second = pose_before_drift(mount, targets, after);
    return bw_add_scaled(drift, bw_sub(bw_to_world(&second, point), bw_to_world(&first, point)),
                         1.0 / ((after - before) * bw_span_seconds(instant.step)));
}

static bw_motion_bound stride_between(const bw_transform *from, const bw_transform *to) {
    return (bw_motion_bound){
        bw_length(bw_sub(bw_vec_from(to->position), bw_vec_from(from->position))),
        bw_quat_equal(from->rotation, to->rotation)
            ? 0.0
            : bw_angle_between(bw_rotation_from(from->rotation), bw_rotation_from(to->rotation))};
}

bw_motion_bound bw_piece_motion_bound(const bw_piece *piece) {
    bw_motion_bound stride = stride_between(&piece->from, &piece->to);
    stride.turn += bw_piece_growth(piece);
    return stride;
}

static double distance_of(const bw_transform *transform) {
    return bw_length(bw_vec_from(transform->position));
}

bw_motion_bound bw_mount_motion_bound(const bw_mount *mount, const bw_targets *targets,
                                      bw_span step, bw_vec point) {
    // Each frame on the way out to the world swings the point on a longer arm.
    double arm = bw_length(point);
    bw_motion_bound stride = stride_between(&mount->from, &mount->to);
    if (bw_mount_is_carried(mount, targets)) {
        arm += distance_of(&mount->offset);
        stride = bw_piece_motion_bound(&targets->pieces[mount->carrier]);
    }
    stride.travel += stride.turn * arm;
    if (bw_mount_is_carried(mount, targets) && bw_piece_is_part(targets, mount->carrier)) {
        const bw_piece *const part = &targets->pieces[mount->carrier];
        const bw_motion_bound outer = bw_piece_motion_bound(&targets->pieces[part->target]);
        const double scale = bw_largest_scale(&targets->pieces[part->target]);
        arm += scale * bw_max(distance_of(&part->from), distance_of(&part->to));
        stride.travel *= bw_max(scale, 1.0);
        stride.travel += outer.travel + outer.turn * arm;
        stride.turn += outer.turn;
    }
    stride.travel += bw_length(bw_vec_from(mount->velocity)) * bw_span_seconds(step);
    return stride;
}

void bw_mount_stop(bw_mount *mount, const bw_targets *targets, bw_instant instant) {
    const bw_transform here = bw_transform_from(bw_mount_pose(mount, targets, instant));
    *mount = bw_mount_at(targets, BW_NONE, here);
}

void bw_mount_settle(bw_mount *mount, const bw_targets *targets) {
    if (bw_mount_is_carried(mount, targets)) {
        mount->to = bw_transform_from(pose_before_drift(mount, targets, 1.0));
    }
    mount->from = mount->to;
}

void bw_mount_shift(bw_mount *mount, bw_vec origin) {
    bw_shift(&mount->from.position, origin);
    bw_shift(&mount->to.position, origin);
}

bw_mount bw_mount_for(const bw_targets *targets, const bw_fire_def *def, bw_ticks moment) {
    uint32_t carrier = def->attach_to.generation != 0 ? def->attach_to.index : BW_NONE;
    if (def->attach_part.generation != 0) {
        carrier = bw_part_piece(targets, def->attach_part.index);
    }
    bw_mount mount = bw_mount_at(targets, carrier, def->transform);
    mount.velocity = def->velocity;
    mount.since = moment - bw_ticks_from(def->age);
    return mount;
}

bw_vec bw_piece_pivot(const bw_targets *targets, uint32_t piece) {
    // If a part and its target both turn, no one point goes straight. The faster turn matters most.
    const bw_piece *const own = &targets->pieces[piece];
    const bool is_own =
        bw_piece_motion_bound(own).turn > bw_piece_motion_bound(&targets->pieces[own->target]).turn;
    return bw_piece_pose(targets, is_own ? piece : own->target, 1.0).position;
}
