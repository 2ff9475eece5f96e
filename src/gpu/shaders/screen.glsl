// The broadphase, which the kernels glance and fly_* share: finds the few bullets to which
// something may happen in the latest step. It tests as bw_broadphase_filter does, and only ever
// errs toward a closer look.
#include "motion.glsl"
#include "search.glsl"
#include "shapes.glsl"
#include "state.glsl"
#include "zones.glsl"

// The sample of bullets' reaches that this thread gives, or BW_NONE.
uint sampled = BW_NONE;

// Some of the pages each give one.
void sample_from(uint page) {
    uint place = LAUNCH.first + page;
    bool gives = (place & (constants.sample_stride - 1u)) == 0u;
    sampled = gives ? place >> findLSB(constants.sample_stride) : BW_NONE;
}

// All that a bullet's centre covers in the step: a chord, and so much more on each axis.
struct Reach {
    vec3 from, to, margin;
    float radius; // About that, within which something may matter to it.
};

bool is_in_marked_cell(vec3 middle) {
    uvec3 cell = uvec3(ivec3(roundEven(clamp(middle * constants.inverse_cell, -4e6, 4e6))));
    uint bit = (cell.x & constants.mask_x) | (cell.y & constants.mask_y) << constants.shift_y |
               (cell.z & constants.mask_z) << constants.shift_z;
    return has(table_word(4u * constants.cells + bit / 32u), 1u << (bit % 32u));
}

bool is_near_oversized(vec3 from, vec3 to, float radius, uint groups) {
    vec3 low = min(from, to) - radius;
    vec3 high = max(from, to) + radius;
    bool is_near = false;
    for (uint i = 0u; i < constants.oversized_count; i++) {
        bw_gpu_oversized oversized = load_oversized(constants.oversized + i * OVERSIZED_QUADS);
        float a = dot(from, oversized.normal);
        float b = dot(to, oversized.normal);
        is_near =
            is_near ||
            (has(oversized.groups, groups) && all(lessThanEqual(low, oversized.high)) &&
             all(lessThanEqual(oversized.low, high)) && min(a, b) - radius <= oversized.slab_high &&
             max(a, b) + radius >= oversized.slab_low);
    }
    return is_near;
}

// The way that a bullet's surroundings are searched along: further, if they may be remote.
Reach searched(Reach reach, uint groups) {
    reach.radius += 4.0 * skin_at(reach.to);
    if (has(groups, constants.remote_groups)) {
        vec3 ahead = (reach.to - reach.from) * constants.lookahead;
        reach.to += ahead;
        reach.radius += STRAY * length(ahead);
    }
    return reach;
}

bool may_be_near_target(Reach way, uint groups) {
    float size = way.radius + 0.5 * largest(way.to - way.from);
    if (sampled != BW_NONE) {
        state.tally.reaches[sampled] = size;
    }
    return (has(groups, constants.grid_groups) &&
            (size > constants.reach || is_in_marked_cell(0.5 * (way.from + way.to)))) ||
           is_near_oversized(way.from, way.to, way.radius, groups);
}

// For a target whose box a way crosses. Nearly half of a ball's box is empty.
bool may_reach(Reach way, bw_gpu_piece target) {
    vec3 center = target.track.to;
    return target.kind != BW_SHAPE_SPHERE || target.next != BW_NONE ||
           distance(center, bw_nearest_on_segment(way.from, way.to, center)) <=
               way.radius + 1.001 * max(target.radius, target.graze_radius) +
                   distance(target.track.from, center) + 4.0 * skin_at(center);
}

// The hierarchy spares most bullets in marked cells a read of their records, which lie far apart.
bool is_near_target(Reach reach, uint groups) {
    Reach way = searched(reach, groups);
    bool is_near = false;
    if (may_be_near_target(way, groups)) {
        bw_gpu_span span = span_of(constants.step);
        Ray ray = ray_along(way.from, way.to, way.radius);
        for (Walk walk = begin_walk(span); goes_on(walk) && !is_near;) {
            uint index = next_target(walk, ray, groups);
            is_near = index != BW_NONE && may_reach(way, piece_of(span, index));
        }
    }
    return is_near;
}

// Whether a bullet may be in a field that has a change, or in the region of a new order.
bool is_near_zone(Reach reach, bw_gpu_type type) {
    bw_gpu_span span = span_of(constants.step);
    uint field = has(constants.field_flags, BW_FIELDS_CHANGE) ? span.fields : span.fields_end;
    uint order = constants.finished_orders;
    bool is_near = false;
    while (!is_near && (field < span.fields_end || order != constants.orders)) {
        bool is_field = field < span.fields_end;
        uint address = is_field ? field : order_address(order);
        bw_gpu_zone zone = load_zone(address);
        zone.team = zone.except_team = 0u;
        float size = max(length(zone.a), length(zone.b)) + zone.radius +
                     distance(zone.track.from, zone.track.to) + reach.radius +
                     distance(reach.from, reach.to) + 4.0 * skin_at(reach.to);
        is_near = (!is_field || zone.bit != 0u) && takes(zone, address, type, 0u) &&
                  (zone.kind == BW_SHAPE_NONE || zone.kind == BW_SHAPE_PLANE ||
                   distance(reach.to, zone.track.to) <= size);
        field += is_field ? zone.size : 0u;
        order += is_field ? 0u : zone.size;
    }
    return is_near;
}

bool may_leave(uint tag, bw_gpu_type type, Reach reach) {
    if (constants.has_bounds == 0u || !has(type.traits, BW_TYPE_CULLED | BW_TYPE_HAS_EDGES)) {
        return is_beyond_reach(reach.to);
    }
    return !is_in_bounds(min(reach.from, reach.to) - reach.margin,
                         max(reach.from, reach.to) + reach.margin) ||
           (has(type.traits, BW_TYPE_ENTERS) && !has(tag, BW_TAG_ENTERED));
}

bool has_new_step() {
    return constants.finished_step != constants.step;
}

bool has_zones() {
    return has(constants.field_flags, BW_FIELDS_CHANGE) ||
           constants.orders != constants.finished_orders;
}

Reach reach_of(bw_gpu_type type, Place from, Place to, vec3 margin) {
    float scale = max(from.scale, to.scale);
    return Reach(from.position, to.position, margin,
                 type.sense * max(scale, type.on_near != 0u ? 1.0 : 0.0) + margin.x + margin.y +
                     margin.z);
}

// For a bullet that coasts from one place to another in some time.
Reach coasting_reach(bw_gpu_type type, Place from, Place to, float seconds) {
    return reach_of(type, from, to, 0.25 * abs(to.velocity - from.velocity) * seconds);
}

// `sweeps` is false for a bullet that is inactive, or if no time passes.
bool meets_anything(uint tag, bw_gpu_type type, Reach reach, bool sweeps) {
    return (has_zones() && is_near_zone(reach, type)) ||
           (sweeps && (may_leave(tag, type, reach) || is_near_target(reach, type.sensed)));
}

bool is_watched(uint tag) {
    return has(tag, BW_TAG_HELD | BW_TAG_WATCHED) || is_doomed(tag);
}

// When a bullet's next timer or the end of its lifetime is, if it was `born` then.
bw_ticks due_of(Bullet bullet, bw_gpu_type type, bw_ticks born) {
    return has(bullet.tag, BW_TAG_HAS_STATUS) ? read_status(bullet.slot).due
                                              : add_ticks(born, type.first_due);
}

// Ends a bullet whose lifetime ends in the latest step, and sets nothing off.
void expire(Bullet bullet, bw_ticks moment, vec3 position) {
    TAG(bullet.slot) = bullet.tag & ~BW_TAG_ALIVE;
    COLUMN(BW_COLUMN_MOTION, bullet.slot) = uvec4(floatBitsToUint(position), 0u);
    post_notice(bullet.slot, BW_DEATH_LIFETIME, constants.step,
                seconds_between(constants.start, moment));
}

// The part of the latest step from when a bullet has `appeared` until it is `due`.
void find_flight(bw_ticks appeared, bw_ticks due, out bw_ticks start, out bw_ticks stop) {
    start =
        earlier(later(has_new_step() ? constants.start : constants.end, appeared), constants.end);
    stop = later(earlier(constants.end, due), start);
}

// Lists a bullet, or ends it, or lets it be. Returns whether it flies on with no closer look.
bool dispatch(Bullet bullet, bw_gpu_type type, bool is_busy, bw_ticks due, bw_ticks stop,
              vec3 position) {
    bool is_due = has_new_step() && !is_before(constants.end, due);
    if (is_busy || is_watched(bullet.tag) || (is_due && !has(type.traits, BW_TYPE_QUIET))) {
        list_as_busy(bullet.slot);
        return false;
    }
    if (is_due) {
        expire(bullet, stop, position);
    }
    return !is_due;
}
