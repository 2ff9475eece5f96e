// Iterates toward a contact. The plane at any nearest point has the whole shape behind it, which
// makes each move safe.
#include "collision/shapes/convex.h"

/// A gap below this share of the lengths at hand is a touch.
#define TOUCHING 1e-9
/// A capsule that turns past a surface moves on by at least this share of its length at a time.
#define LEAST_SWING 5e-5
// Far more than any of the loops needs. They only bound the work that NaN could cause.
#define MOST_CUTS 64
#define MOST_ADVANCES 2048

/// The place on a shape that is nearest to one point of a capsule's axis.
typedef struct station {
    bw_nearest nearest;
    double along; ///< From -1 at the tail to 1 at the tip.
    double slope; ///< Of the distance, along the axis.
} station;

static station station_at(bw_convex convex, bw_vec center, bw_vec arm, double along) {
    const bw_nearest nearest = convex.nearest(convex.shape, bw_add_scaled(center, arm, along));
    return (station){nearest, along, bw_dot(nearest.normal, arm)};
}

/// The distance is convex along the axis, so its least is no lower than where the tangents at two
/// stations cross. That crossing is the next station.
static station nearest_station(bw_convex convex, bw_vec center, bw_vec arm, double tolerance) {
    station high = station_at(convex, center, arm, 1.0);
    if (high.slope <= 0.0) {
        return high;
    }
    station low = station_at(convex, center, arm, -1.0);
    if (low.slope >= 0.0) {
        return low;
    }
    station found = low;
    for (int i = 0; i < MOST_CUTS; i++) {
        const double width = high.along - low.along;
        const double way =
            bw_clamp((low.nearest.distance - high.nearest.distance + high.slope * width) /
                         (high.slope - low.slope),
                     0.0, width);
        const double least = low.nearest.distance + low.slope * way;
        found = station_at(convex, center, arm, low.along + way);
        *(found.slope < 0.0 ? &low : &high) = found;
        if (found.nearest.distance <= bw_max(least, 0.0) + tolerance) {
            break;
        }
    }
    // This blend of the two planes is parallel to the axis.
    found.nearest.normal = bw_unit_or(
        bw_add_scaled(bw_scale(low.nearest.normal, high.slope), high.nearest.normal, -low.slope),
        found.nearest.normal);
    found.slope = 0.0;
    return found;
}

/// Where the axis itself is in the shape, the way out is that of the centre. The tip's could lead
/// on through a thin wall.
static bw_nearest way_out(bw_convex convex, bw_vec center, bw_vec arm) {
    bw_nearest nearest = convex.nearest(convex.shape, center);
    nearest.distance -= fabs(bw_dot(nearest.normal, arm));
    return nearest;
}

static double tolerance_of(const bw_segment *segment) {
    return TOUCHING * (bw_largest(segment->arm) + segment->radius) +
           1e-13 * (bw_largest(segment->from) + bw_largest(segment->travel));
}

/// Whether a contact at a fraction of a segment is one that it lets pass.
static bool is_forgiven(const bw_segment *segment, const bw_nearest *nearest, double fraction) {
    return segment->trails_through ? bw_dot(segment->travel, nearest->normal) >= 0.0
                                   : fraction == 0.0 && bw_is_leaving(segment, nearest);
}

/// The fraction of a segment in which a gap closes at a speed.
static double time_to_close(double gap, double speed) {
    return speed > 0.0 ? gap / speed : HUGE_VAL;
}

double bw_convex_touch_capsule(bw_convex convex, const bw_segment *segment, bw_nearest *nearest) {
    const double tolerance = tolerance_of(segment);
    const double least =
        time_to_close(LEAST_SWING * bw_length(segment->arm), bw_length(segment->swing));
    double fraction = 0.0;
    for (int i = 0; i < MOST_ADVANCES && fraction <= 1.0; i++) {
        const bw_vec center = bw_add_scaled(segment->from, segment->travel, fraction);
        const bw_vec arm = bw_add_scaled(segment->arm, segment->swing, fraction);
        const station at = nearest_station(convex, center, arm, 0.25 * tolerance);
        const double gap = at.nearest.distance - segment->radius;
        if (gap <= tolerance) {
            *nearest = at.nearest.distance <= tolerance ? way_out(convex, center, arm) : at.nearest;
            return is_forgiven(segment, nearest, fraction) ? BW_MISS : fraction;
        }
        // Nothing touches before one of the ends reaches the plane. Where an end crosses that
        // beside the shape, the nearest point's own approach decides, in short moves.
        const double fall = -bw_dot(segment->travel, at.nearest.normal);
        const double dip = -bw_dot(segment->swing, at.nearest.normal);
        const double safe = bw_min(time_to_close(gap + fabs(at.slope) + at.slope, fall + dip),
                                   time_to_close(gap + fabs(at.slope) - at.slope, fall - dip));
        fraction += bw_max(safe, bw_min(least, time_to_close(gap, fall + at.along * dip)));
    }
    return BW_MISS;
}

static bw_nearest nearest_within(bw_convex convex, bw_vec point) {
    const bw_nearest nearest = convex.nearest(convex.shape, point);
    return (bw_nearest){nearest.point, bw_scale(nearest.normal, -1.0), -nearest.distance};
}

/// For the sphere at one end of a capsule. Its depth is concave along its path, so Newton's method
/// comes back from the end of that without overshooting.
static double touch_end_within(bw_convex convex, const bw_segment *segment, double along,
                               bw_nearest *nearest) {
    const bw_vec from = bw_add_scaled(segment->from, segment->arm, along);
    const bw_vec travel = bw_add_scaled(segment->travel, segment->swing, along);
    *nearest = nearest_within(convex, from);
    if (nearest->distance <= segment->radius && !is_forgiven(segment, nearest, 0.0)) {
        return 0.0;
    }
    double fraction = 1.0;
    for (int i = 0; i < MOST_CUTS; i++) {
        *nearest = nearest_within(convex, bw_add_scaled(from, travel, fraction));
        const double overlap = segment->radius - nearest->distance;
        const double fall = -bw_dot(travel, nearest->normal);
        if (i == 0 && !(overlap >= 0.0 && fall > 0.0)) {
            return BW_MISS;
        }
        if (overlap <= tolerance_of(segment) || fall <= 0.0 || fraction == 0.0) {
            break;
        }
        fraction = bw_max(fraction - overlap / fall, 0.0);
    }
    return is_forgiven(segment, nearest, fraction) ? BW_MISS : fraction;
}

double bw_convex_touch_within(bw_convex convex, const bw_segment *segment, bw_nearest *nearest) {
    // A capsule is inside a convex shape for as long as both of its ends are.
    const double tip = touch_end_within(convex, segment, 1.0, nearest);
    bw_nearest other;
    const double tail =
        segment->is_capsule ? touch_end_within(convex, segment, -1.0, &other) : BW_MISS;
    if (tail < tip) {
        *nearest = other;
    }
    return bw_min(tail, tip);
}
