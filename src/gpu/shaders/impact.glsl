// What a contact does to a bullet: pierce, ricochet or death.

layout(std430, binding = BW_BINDING_HITS) writeonly buffer Hits { bw_gpu_hit hits[]; };

#define MOST_SPEED 1e9 // As BW_MAX_MAGNITUDE.

struct Impact {
    uint piece;
    bw_ticks moment;
    vec3 center;   // The bullet's.
    vec3 velocity; // Likewise.
    float radius;
    Surface surface;
    vec3 surface_velocity;
    uvec2 host_part;
};

void die(uint cause, bw_ticks moment, vec3 position) {
    bullet.tag &= ~BW_TAG_ALIVE;
    bullet.motion.position = position;
    post_notice(bullet.slot, cause, progress.step, seconds_between(step_start, moment));
}

void begin_stretch(bw_ticks moment) {
    progress.clock = moment;
    progress.last_fraction = -1.0lf;
}

// Starts the bullet's free flight anew, out of its tree if it had one.
void anchor(vec3 position, vec3 velocity, bw_ticks moment) {
    if (has(bullet.tag, BW_TAG_IN_TREE)) {
        post_notice(bullet.slot, BW_NOTICE_FREED, progress.step,
                    seconds_between(step_start, moment));
    }
    bullet.tag = (bullet.tag & ~BW_TAG_IN_TREE) | BW_TAG_REANCHORED;
    float curb = min(MOST_SPEED / max(largest(velocity), 1.0), 1.0);
    bullet.motion = bw_gpu_motion(position, moment.x, velocity * curb, moment.y);
    begin_stretch(moment);
    change_course();
}

// Has a bullet that was just anchored stand still until `moment`.
void wait_until(bw_ticks moment) {
    bullet.motion.low = moment.x;
    bullet.motion.high = moment.y;
    memory.previous = bullet.motion.position;
}

vec3 reflect_inward(vec3 velocity, vec3 normal) {
    return velocity - 2.0 * min(dot(velocity, normal), 0.0) * normal;
}

// As bw_bounce_velocity.
vec3 bounce_velocity(vec3 center, vec3 velocity, vec3 normal, uint seed) {
    vec3 reflected = reflect_inward(velocity, normal) * type.bounce_keep;
    if (type.scatter == 0.0) {
        return reflected;
    }
    float draw = random(seed, 0u);
    if (abs(center.z) <= 4.0 * skin_at(center) && velocity.z == 0.0 && normal.z == 0.0) {
        vec4 turn = rotation_about(vec3(0, 0, 1), type.scatter * draw / TAU);
        return reflect_inward(rotate(turn, reflected), normal);
    }
    vec3 axis = unit_or(reflected, vec3(1, 0, 0));
    float drop = 2.0 * square(unit_circle(0.5 * type.scatter / TAU).y) * abs(draw);
    vec3 side = rotate(rotation_about(axis, 0.5 * random(seed, 1u)), perpendicular(axis));
    vec3 heading = axis * (1.0 - drop) + side * sqrt(max(drop * (2.0 - drop), 0.0));
    return reflect_inward(heading * length(reflected), normal);
}

uint outcome_of(uint groups) {
    if (has(groups, type.stopped_by)) {
        return progress.bounces < type.bounces ? BW_OUTCOME_BOUNCED : BW_OUTCOME_DIED;
    }
    return progress.pierces < type.pierces ? BW_OUTCOME_PIERCED : BW_OUTCOME_DIED;
}

// A place in the queue of hits, or BW_NONE if that is full.
uint reserve_hit() {
    uint count = atomicAdd(state.hits.count, 1u);
    return count < constants.hit_capacity ? (state.hits.first + count) % constants.hit_capacity
                                          : BW_NONE;
}

void rebound(Impact impact) {
    vec3 normal = impact.surface.normal;
    float clearance = max(impact.radius, impact.surface.gap) + skin_at(impact.center);
    vec3 relative = bounce_velocity(impact.center, impact.velocity - impact.surface_velocity, normal,
                                    mix_seed(identity.seed, progress.bounces));
    anchor(impact.surface.point + normal * clearance, relative + impact.surface_velocity,
           impact.moment);
    progress.bounces++;
    bullet.tag |= BW_TAG_REBOUNDED;
    float fall = -dot(type.acceleration, normal) * seconds_between(impact.moment, step_end);
    float rise = dot(relative, normal);
    progress.apex = rise > 0.0 && rise < fall ? moment_of(impact.moment, step_end, rise / fall)
                                              : impact.moment;
}

// Takes a bullet that survives an impact past it.
void go_on(Impact impact, uint outcome, bool was_answered) {
    // A bullet that needs round trips faster than they come would fall behind for ever.
    bool is_far_behind = was_answered && 2u * (constants.step - progress.step) > constants.max_lag;
    if (outcome == BW_OUTCOME_BOUNCED) {
        rebound(impact);
    } else {
        progress.pierces++;
        open_passage(impact.piece);
        if (type.pierce_keep != 1.0 || is_far_behind) {
            anchor(impact.center, impact.velocity * type.pierce_keep, impact.moment);
        } else if (pieces[base + impact.piece].is_remote != 0u) {
            change_course();
        }
    }
    if (is_far_behind) {
        wait_until(constants.end);
    }
}

// Applies an impact, and writes its event to a place in the queue.
void strike(Impact impact, uint place, bool was_answered) {
    uint groups = pieces[base + pieces[base + impact.piece].target].groups;
    uint outcome = outcome_of(groups);
    hits[place] = bw_gpu_hit(
        impact.surface.point, seconds_between(step_start, impact.moment), impact.surface.normal,
        has(groups, type.hurts) ? type.damage : 0.0, impact.velocity, outcome, identity.user_data,
        impact.host_part, bullet.slot, identity.generation, type.index, type.generation,
        impact.piece, pieces[base + impact.piece].generation, progress.step, 0u);
    if (outcome == BW_OUTCOME_DIED) {
        die(BW_DEATH_HIT, impact.moment, impact.center);
    } else {
        go_on(impact, outcome, was_answered);
    }
}
