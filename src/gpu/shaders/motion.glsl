// Where a bullet is at any moment. Nothing is integrated, so a quiet step writes nothing.

struct Bullet {
    uint slot;
    uint tag;
    bw_gpu_motion motion;
};

#define FARTHEST 1e12 // As BW_FARTHEST.
#define ARM(bullet) arms[(bullet).motion.low]

bool is_in_tree(Bullet bullet) {
    return WITH_TREES && has(bullet.tag, BW_TAG_IN_TREE);
}

bw_ticks anchor_of(Bullet bullet) {
    return bw_ticks(bullet.motion.low, bullet.motion.high);
}

// When it appeared, unless it has been anchored anew since.
bw_ticks start_of(Bullet bullet) {
    return is_in_tree(bullet) ? ARM(bullet).fired : anchor_of(bullet);
}

bw_ticks birth_of(Bullet bullet) {
    if (is_in_tree(bullet)) {
        return ARM(bullet).born;
    }
    return has(bullet.tag, BW_TAG_REANCHORED) ? records[bullet.slot].identity.born
                                              : anchor_of(bullet);
}

bw_ticks expiry_of(Bullet bullet) {
    return add_ticks(birth_of(bullet), TYPE(bullet.tag).lifetime);
}

bool is_active(Bullet bullet, bw_ticks moment) {
    return !is_in_tree(bullet) ||
           (!is_before(moment, ARM(bullet).shown) && is_before(moment, ARM(bullet).hidden));
}

// As bw_motion_advance. Before its anchor, a bullet waits there.
Place place_free(Bullet bullet, bw_ticks moment) {
    float t = max(seconds_between(anchor_of(bullet), moment), 0.0);
    vec3 pull = TYPE(bullet.tag).acceleration * t;
    float x = TYPE(bullet.tag).drag * t;
    float e = 1.0;
    float f = 1.0;
    float g = 0.5;
    if (x > 0.5) {
        e = exp(-x);
        f = (1.0 - e) / x;
        g = (1.0 - f) / x;
    } else if (x > 0.0) {
        float tail = 1.0 - x / 6.0 * (1.0 - x / 7.0 * (1.0 - x / 8.0));
        g = 0.5 * (1.0 - x / 3.0 * (1.0 - x / 4.0 * (1.0 - x / 5.0 * tail)));
        f = 1.0 - g * x;
        e = 1.0 - f * x;
    }
    vec3 velocity = bullet.motion.velocity;
    float scale = has(bullet.tag, BW_TAG_REANCHORED) ? records[bullet.slot].progress.scale : 1.0;
    return Place(bullet.motion.position + (velocity * f + pull * g) * t, velocity * e + pull * f,
                 NO_ROTATION, scale);
}

Place place_in_tree(Bullet bullet, uint step, bw_ticks moment) {
    bw_ticks born = ARM(bullet).born;
    uint low = moment.x - born.x;
    double age = double(int(moment.y - born.y - uint(moment.x < born.x))) * 4294967296.0lf + low;
    Place leaf = place_leaf(bullet.motion.low, bullet.motion.high, age);

    vec3 velocity = ARM(bullet).drift;
    Pose pose =
        Pose(ARM(bullet).position + velocity * float(age * SECONDS_PER_TICK), ARM(bullet).rotation);
    if (step >= ARM(bullet).moves_from) {
        bw_ticks start = SPAN(step).start;
        bw_ticks end = SPAN(step).end;
        bw_gpu_track track = pieces[SPAN(step).pieces + ARM(bullet).mover].track;
        pose = pose_on(track, fraction_of(start, end, moment));
        vec3 swing = cross(track.axis, rotate(pose.rotation, leaf.position)) * (TAU * track.turns);
        velocity = (track.to - track.from + swing) / seconds_between(start, end);
    }
    return Place(to_world(pose, leaf.position), velocity + rotate(pose.rotation, leaf.velocity),
                 compose(pose.rotation, leaf.rotation), leaf.scale);
}

// A bullet at a moment of a step that is remembered.
Place place_of(Bullet bullet, uint step, bw_ticks moment) {
    if (is_in_tree(bullet)) {
        return place_in_tree(bullet, step, later(moment, ARM(bullet).fired));
    }
    return place_free(bullet, moment);
}

// Brings a step and a moment back to where a held bullet has got.
void hold_back(Bullet bullet, inout uint step, inout bw_ticks moment) {
    if (has(bullet.tag, BW_TAG_HELD)) {
        step = records[bullet.slot].progress.step;
        moment = earlier(moment, records[bullet.slot].progress.clock);
    }
}

bool is_in_bounds(vec3 point) {
    return all(greaterThanEqual(point, constants.bounds_min)) &&
           all(lessThanEqual(point, constants.bounds_max));
}

// The flag that a bullet gets for starting a stretch at `from`.
uint entry_flag(uint tag, vec3 from) {
    bool enters = constants.has_bounds != 0u && TYPE(tag).culling == BW_CULL_AFTER_ENTRY &&
                  is_in_bounds(from);
    return enters ? BW_TAG_ENTERED : 0u;
}

bool is_beyond_reach(vec3 point) {
    return !all(lessThanEqual(abs(point), vec3(FARTHEST)));
}

// The fraction of a chord at which the bounds end a bullet, or more than 1.
float exit_of(uint tag, vec3 from, vec3 to) {
    if (constants.has_bounds == 0u || TYPE(tag).culling == BW_CULL_NEVER) {
        return 2.0;
    }
    float entry = 0.0;
    float exit = 2.0;
    for (int axis = 0; axis < 3; axis++) {
        float start = clamp(from[axis], constants.bounds_min[axis], constants.bounds_max[axis]);
        float end = clamp(to[axis], constants.bounds_min[axis], constants.bounds_max[axis]);
        float travel = to[axis] - from[axis];
        if (start != from[axis]) {
            bool stays_out = start == end && end != to[axis];
            entry = max(entry, stays_out ? 3.0 : (start - from[axis]) / travel);
        }
        if (end != to[axis] && travel != 0.0) {
            exit = min(exit, (end - from[axis]) / travel);
        }
    }
    bool may_enter = TYPE(tag).culling == BW_CULL_AFTER_ENTRY && !has(tag, BW_TAG_ENTERED);
    return entry == 0.0 ? exit : !may_enter ? 0.0 : entry <= exit ? exit : 2.0;
}

// The share of the way ahead by which a bullet is taken to stray from a straight line.
#define STRAY 0.25
