// Where a bullet is at any moment of its course. Only an arc has to be planned: the rest follows
// from a bullet's last change of course, or from its attack's layers.
//
// A kernel defines WITH_TREES as false if it meets no leaves.
#include "layers.glsl"
#include "gpu/arcs.h"

struct Bullet {
    uint slot;
    uint tag;
    bw_gpu_motion motion;
    bw_gpu_arc arc; // If it is on one.
    float scale;    // Of a free one.
    // It is stuck, so its arc goes by the world's time, whatever the pace of its own.
    bool is_carried;
};

#define FARTHEST 1e12 // As BW_FARTHEST.

// The share of the way ahead by which a bullet is taken to stray from a straight line.
#define STRAY 0.25

// A bullet with its motion alone.
Bullet glance_at(uint slot) {
    return Bullet(slot, TAG(slot), read_motion(slot), blank_arc(vec3(0)), 1.0, false);
}

// For a group that takes `run` pages: its first, and the end of them.
uvec2 pages_of_group(uint run) {
    return min(uvec2(group_index(), group_index() + 1u) * run, LAUNCH.count);
}

// This thread's bullet in a page; or none, in one that is past `end`.
Bullet glance_in(uint page, uint end) {
    Bullet none =
        Bullet(0u, 0u, bw_gpu_motion(vec3(0), 0u, vec3(0), 0u), blank_arc(vec3(0)), 1.0, false);
    return page < end ? glance_at(slot_in(page)) : none;
}

// Whether a tag is that of a living bullet which is neither in a tree nor on an arc.
bool coasts(uint tag) {
    return (tag & (BW_TAG_ALIVE | BW_TAG_IN_TREE | BW_TAG_ON_ARC)) == BW_TAG_ALIVE;
}

void read_rest(inout Bullet bullet) {
    if (has(bullet.tag, BW_TAG_ON_ARC)) {
        bullet.arc = read_arc(bullet.slot);
        bullet.is_carried = bullet.arc.pace != 1.0 && has(records[bullet.slot].flags, BW_IS_STUCK);
    }
    if (has(bullet.tag, BW_TAG_SCALED)) {
        bullet.scale = records[bullet.slot].scale;
    }
}

bool is_in_tree(Bullet bullet) {
    return WITH_TREES && has(bullet.tag, BW_TAG_IN_TREE);
}

bw_ticks anchor_of(Bullet bullet) {
    return bw_ticks(bullet.motion.low, bullet.motion.high);
}

bw_ticks arc_end_of(Bullet bullet) {
    return after(anchor_of(bullet), bullet.arc.ticks);
}

// A bullet's birth as it seems at a moment of its arc: later, by as much as its time has run slow.
bw_ticks paced_birth(Bullet bullet, bw_ticks born, bw_ticks moment) {
    float flown =
        clamp(float_of(subtract_ticks(moment, anchor_of(bullet))), 0.0, float(bullet.arc.ticks));
    int lost = int(round(flown * (1.0 - bullet.arc.pace)));
    return add_ticks(born, bw_ticks(lost, lost >> 31));
}

bool is_shown(bw_gpu_arm arm, bw_ticks moment) {
    return both(!is_before(moment, arm.shown), is_before(moment, arm.hidden));
}

bool is_active(Bullet bullet, bw_ticks moment) {
    return !is_in_tree(bullet) || is_shown(arm_of(bullet.motion), moment);
}

bool is_at_rest(vec3 velocity) {
    return largest(velocity) < 2.0 * BW_GPU_CREEP;
}

// As bw_keep_heading.
vec3 keep_heading(vec3 velocity, vec3 heading) {
    vec3 creep = unit_or(heading, vec3(0)) * BW_GPU_CREEP;
    return is_at_rest(velocity) ? creep : velocity;
}

vec3 shown_velocity(vec3 velocity) {
    return is_at_rest(velocity) ? vec3(0) : velocity;
}

float pace_of_path(Bullet bullet) {
    return bullet.is_carried ? 1.0 : bullet.arc.pace;
}

// Before its anchor, a bullet waits there.
Place place_on_arc(Bullet bullet, bw_ticks moment) {
    bullet.arc.pace = pace_of_path(bullet);
    float u =
        float_of(subtract_ticks(moment, anchor_of(bullet))) / max(float(bullet.arc.ticks), 1.0);
    bw_arc_point point = bw_arc_at(bullet.arc, bullet.motion.velocity,
                                   is_before(moment, arc_end_of(bullet)) ? max(u, 0.0) : 1.0);
    return Place(bullet.motion.position + point.offset, point.velocity, NO_ROTATION, bullet.scale);
}

// Some time after its anchor, as bw_motion_coast.
Place coast(Bullet bullet, bw_gpu_type type, float seconds) {
    vec3 velocity = bullet.motion.velocity;
    Place place =
        Place(bullet.motion.position + velocity * seconds, velocity, NO_ROTATION, bullet.scale);
    if (has(type.traits, BW_TYPE_BENDS)) {
        bw_decay decay = bw_decay_over(type.drag, seconds);
        place.position =
            bullet.motion.position + (velocity * decay.distance + type.acceleration * decay.fall);
        place.velocity =
            keep_heading(velocity * decay.velocity + type.acceleration * decay.distance, velocity);
    }
    return place;
}

Place place_coasting(Bullet bullet, bw_gpu_type type, bw_ticks moment) {
    return coast(bullet, type, max(seconds_between(anchor_of(bullet), moment), 0.0));
}

Place place_in_tree(Bullet bullet, uint step, bw_ticks moment) {
    bw_gpu_arm arm = arm_of(bullet.motion);
    moment = later(moment, arm.fired);
    Place leaf = place_leaf(arm, bullet.motion.high, subtract_ticks(moment, arm.born));
    vec3 velocity = arm.drift;
    Pose pose = Pose(arm.position + velocity * seconds_between(arm.born, moment), arm.rotation);
    if (step >= arm.moves_from) {
        bw_gpu_span span = span_of(step);
        bw_gpu_track track = piece_of(span, arm.mover).track;
        pose = pose_on(track, fraction_of(span.start, span.end, moment));
        velocity = travel_on(track, rotate(pose.rotation, leaf.position)) /
                   seconds_between(span.start, span.end);
    }
    vec4 rotation = compose(pose.rotation, leaf.rotation);
    velocity += rotate(pose.rotation, leaf.velocity);
    // One that has stopped may still have the trace of a velocity; see KEPT_RATE.
    vec3 heading = largest(velocity) > 2e-15 ? velocity : rotate(rotation, vec3(1, 0, 0));
    velocity = keep_heading(velocity, heading);
    return Place(to_world(pose, leaf.position), velocity, rotation, leaf.scale);
}

// A bullet at a moment of a step that is remembered.
Place place_of(Bullet bullet, bw_gpu_type type, uint step, bw_ticks moment) {
    if (is_in_tree(bullet)) {
        return place_in_tree(bullet, step, moment);
    }
    return has(bullet.tag, BW_TAG_ON_ARC) ? place_on_arc(bullet, moment)
                                          : place_coasting(bullet, type, moment);
}

// Both ends of a stretch. The loop, which no compiler can unroll, keeps to one copy of the layers.
void place_ends(Bullet bullet, bw_gpu_type type, uint step, bw_ticks start, bw_ticks stop,
                out Place from, out Place to) {
    to = Place(vec3(0), vec3(0), NO_ROTATION, 1.0);
    from = to;
    for (uint left = start == stop ? 1u : 2u; left > 0u; left--) {
        to = place_of(bullet, type, step, left == 2u ? start : stop);
        if (left == 2u || start == stop) {
            from = to;
        }
    }
}

// On each axis, about four times as far as a path strays from its chord; or the size of its jump.
vec3 deviation_of(Place from, Place to, float seconds) {
    vec3 chord = to.position - from.position;
    return max(abs(chord - from.velocity * seconds), abs(chord - to.velocity * seconds));
}

// Brings a step and a moment back to where a held bullet has got.
void hold_back(Bullet bullet, inout uint step, inout bw_ticks moment) {
    if (has(bullet.tag, BW_TAG_HELD) && has(bullet.tag, BW_TAG_ALIVE)) {
        step = min(step, records[bullet.slot].step);
        moment = earlier(moment, records[bullet.slot].clock);
    }
}

bool is_in_bounds(vec3 low, vec3 high) {
    return all(greaterThanEqual(low, constants.bounds_min)) &&
           all(lessThanEqual(high, constants.bounds_max));
}

bool is_beyond_reach(vec3 point) {
    return !all(lessThanEqual(abs(point), vec3(FARTHEST)));
}
