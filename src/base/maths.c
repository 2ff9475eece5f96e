// Elementary functions and rotations with the same bits on every platform.
#include "base/maths.h"

#include "base/errors.h"
#include "base/float_mode.h"

bw_sincos bw_sincos_of(double radians) {
    return bw_sincos_of_turns(bw_wrap(radians / BW_TAU));
}

/// The arctangent of a number from 0 to 1.
static double small_atan(double x) {
    // atan x = 2 atan(x / (1 + sqrt(1 + x^2))), twice, leaves x below 0.2 for Gregory's series.
    for (int i = 0; i < 2; i++) {
        x /= 1.0 + sqrt(1.0 + x * x);
    }
    double sum = 0.0;
    for (int n = 21; n > 0; n -= 2) {
        sum = 1.0 / n - x * x * sum;
    }
    return 4.0 * x * sum;
}

double bw_atan2(double y, double x) {
    const double rise = fabs(y);
    const double run = fabs(x);
    if (rise == 0.0 && run == 0.0) {
        return 0.0;
    }
    const double acute = rise <= run ? small_atan(rise / run) : BW_PI / 2 - small_atan(run / rise);
    const double angle = x < 0.0 ? BW_PI - acute : acute;
    return y < 0.0 ? -angle : angle;
}

double bw_exp(double x) {
    if (!(x > -40.0)) {
        return 0.0;
    }
    // e^x = (e^(x / 2^n))^(2^n), kept as e^x - 1 so that the squarings lose nothing.
    int halvings = 0;
    for (; x < -0.0625; halvings++) {
        x *= 0.5;
    }
    double excess = 0.0;
    for (int n = 9; n > 0; n--) {
        excess = x / n * (1.0 + excess);
    }
    for (; halvings > 0; halvings--) {
        excess *= 2.0 + excess;
    }
    return 1.0 + excess;
}

bw_rotation bw_rotation_about(bw_vec axis, double radians) {
    const bw_sincos half = bw_sincos_of(0.5 * radians);
    return (bw_rotation){bw_scale(axis, half.sin), half.cos};
}

bw_vec bw_perpendicular(bw_vec unit) {
    const bw_vec across =
        fabs(unit.z) < 0.9 ? bw_vec_of(-unit.y, unit.x, 0.0) : bw_vec_of(0.0, unit.z, -unit.y);
    return bw_unit_or(across, bw_vec_of(0.0, 1.0, 0.0));
}

bw_rotation bw_rotation_toward(bw_vec forward, bw_vec up) {
    if (bw_length(forward) <= 1e-30) {
        return (bw_rotation){{0.0, 0.0, 0.0}, 1.0};
    }
    const bw_vec x = bw_unit_or(forward, forward);
    const bw_vec side = bw_cross(bw_unit_or(up, x), x);
    const bw_vec y = bw_length(side) > 1e-7 ? bw_unit_or(side, side) : bw_perpendicular(x);
    const bw_vec z = bw_cross(x, y);
    // Each of these is the quaternion times four times one of its components: take the largest.
    const bw_rotation by_w = {{y.z - z.y, z.x - x.z, x.y - y.x}, 1.0 + x.x + y.y + z.z};
    const bw_rotation by_x = {{1.0 + x.x - y.y - z.z, x.y + y.x, z.x + x.z}, by_w.v.x};
    const bw_rotation by_y = {{by_x.v.y, 1.0 - x.x + y.y - z.z, y.z + z.y}, by_w.v.y};
    const bw_rotation by_z = {{by_x.v.z, by_y.v.z, 1.0 - x.x - y.y + z.z}, by_w.v.z};
    if (by_w.w >= 1.0) {
        return bw_rotation_unit(by_w);
    }
    if (by_x.v.x >= 1.0) {
        return bw_rotation_unit(by_x);
    }
    return bw_rotation_unit(by_y.v.y >= 1.0 ? by_y : by_z);
}

/// The turn that takes `from` to `to` the short way round.
static bw_rotation difference(bw_rotation from, bw_rotation to) {
    const bw_rotation turn = bw_rotation_mul(to, bw_rotation_inverse(from));
    return turn.w < 0.0 ? (bw_rotation){bw_scale(turn.v, -1.0), -turn.w} : turn;
}

double bw_angle_between(bw_rotation from, bw_rotation to) {
    const bw_rotation turn = difference(from, to);
    return 2.0 * bw_atan2(bw_length(turn.v), turn.w);
}

bw_pose bw_pose_between(const bw_transform *from, const bw_transform *to, double fraction) {
    if (fraction <= 0.0) {
        return bw_pose_from(from);
    }
    bw_pose pose = bw_pose_from(to);
    if (fraction >= 1.0) {
        return pose;
    }
    pose.position = bw_lerp(bw_vec_from(from->position), pose.position, fraction);
    if (!bw_quat_equal(from->rotation, to->rotation)) {
        const bw_rotation start = bw_pose_from(from).rotation;
        const bw_vec axis = bw_unit_or(difference(start, pose.rotation).v, bw_vec_of(0, 0, 1));
        const double angle = fraction * bw_angle_between(start, pose.rotation);
        pose.rotation = bw_rotation_mul(bw_rotation_about(axis, angle), start);
    }
    return pose;
}

bw_transform bw_transform_at(float x, float y, float z) {
    return (bw_transform){{x, y, z}, {0.0f, 0.0f, 0.0f, 1.0f}};
}

bw_quat bw_quat_from_axis_angle(bw_vec3 axis, double angle) {
    const bw_float_mode host = bw_float_mode_enter();
    bw_quat result = {0.0f, 0.0f, 0.0f, 0.0f};
    const bw_vec direction = bw_vec_from(axis);
    if (bw_is_sane_vec3(axis) && bw_is_sane(angle) && bw_length(direction) > 1e-30) {
        result = bw_quat_from(bw_rotation_about(bw_unit_or(direction, direction), angle));
    }
    bw_float_mode_leave(host);
    return result;
}
