// Chooses a bullet's goal and feels its fields, so that gpu/arcs.h can plan its next arc.
#include "motion.glsl"
#include "search.glsl"
#include "zones.glsl"

// What a bullet chooses a target by.
struct Chooser {
    Side side;
    uvec4 recent, older; // It passes over these.
};

struct Choice {
    uint target; // Or BW_NONE.
    vec3 center;
};

bool is_recent(Chooser chooser, uint key) {
    return either(holds(chooser.recent, key), holds(chooser.older, key));
}

vec3 center_of(bw_gpu_piece target, float when) {
    return target.whole_center == vec3(0)
               ? mix(target.track.from, target.track.to, when)
               : to_world(pose_on(target.track, when), target.whole_center);
}

// What goes by the clock may choose a target until a little after it has broken.
bool lures(bw_gpu_piece target, bw_ticks moment, bool is_timed) {
    return both(is_before(moment, after(target.gone_at, is_timed ? BW_GPU_REACTION + 1u : 0u)),
                target.generation != 0u);
}

// As bw_targets_nearest, among those that lure at `moment`.
Choice nearest_target(bw_gpu_span span, Chooser chooser, uint groups, float range, vec3 point,
                      float when, bw_ticks moment, bool is_timed) {
    Choice best = Choice(BW_NONE, point);
    float least = range * range;
    for (Walk walk = begin_walk(span); goes_on(walk);) {
        bw_gpu_box box = load_box(walk.next);
        vec3 gap = max(max(box.low - point, point - box.high) - skin_at(point), 0.0);
        uint index = walk_on(walk, box, both(has(box.groups, groups), dot(gap, gap) <= least));
        if (index != BW_NONE) {
            bw_gpu_piece target = piece_of(span, index);
            vec3 center = center_of(target, when);
            float squared = dot(center - point, center - point);
            bool is_nearer = either(squared < least, both(squared == least, index < best.target));
            if (all(bvec4(is_nearer, lures(target, moment, is_timed), is_foe(target, chooser.side),
                          !is_recent(chooser, key_of(index, target.generation))))) {
                best = Choice(index, center);
                least = squared;
            }
        }
    }
    return best;
}

// Whether a boomerang's arc is still to be homed on its shooter, if that is the piece `mark`.
bool is_homeward(bw_gpu_span span, uint shooter, uint mark, bw_ticks moment) {
    return mark < span.target_count && piece_of(span, mark).generation == shooter &&
           lures(piece_of(span, mark), moment, true);
}

// Gives a flyer the target that it homes on from `moment`, and returns that or BW_NONE.
uint find_goal(inout bw_flyer flyer, bw_gpu_span span, bw_gpu_type type, bw_gpu_status status,
               Chooser chooser, bw_ticks moment) {
    float when = fraction_of(span.start, span.end, moment);
    uint goal = status.goal;
    bool is_named = goal != BW_NONE;
    if (is_named) {
        bw_gpu_piece named = piece_of(span, goal);
        is_named = both(named.generation == status.goal_generation, lures(named, moment, true));
        goal = is_named ? goal : BW_NONE;
    }
    bool keeps = both(is_named, either(both(has(type.traits, BW_TYPE_RETURNS),
                                            status.goal_generation == chooser.side.shooter),
                                       !is_recent(chooser, key_of(goal, status.goal_generation))));
    if (type.homing_groups != 0u && !keeps) {
        uint nearest = nearest_target(span, chooser, type.homing_groups, type.homing_range,
                                      flyer.position, when, moment, true).target;
        goal = nearest != BW_NONE ? nearest : goal;
    }
    if (goal != BW_NONE) {
        bw_gpu_piece target = piece_of(span, goal);
        flyer.has_goal = true;
        flyer.goal = center_of(target, when);
        flyer.goal_velocity =
            (target.track.to - target.track.from) / seconds_between(span.start, span.end);
        flyer.goal_radius = target.kind == BW_SHAPE_SPHERE ? target.radius : 0.0;
    }
    return goal;
}

void feel_fields(inout bw_flyer flyer, bw_gpu_span span, bw_gpu_type type, uint team,
                 bw_ticks moment) {
    for (uint address = span.fields; address < span.fields_end;) {
        bw_gpu_zone field = load_zone(address);
        if (field.pushes != 0u && takes(field, address, type, team)) {
            flyer.felt = bw_feel_field(
                flyer, field, pose_on(field.track, fraction_of(span.start, span.end, moment)),
                seconds_between(span.start, span.end));
        }
        address += field.size;
    }
}

// Moves a bullet's anchor to the end of its arc.
void finish_arc(inout Bullet bullet) {
    bw_ticks end = arc_end_of(bullet);
    bullet.motion = bw_gpu_motion(bullet.motion.position + bullet.arc.travel, end.x,
                                  bullet.arc.velocity, end.y);
    bullet.arc = blank_arc(bullet.motion.velocity);
}

bool needs_arcs(uint tag, bw_gpu_type type, uint field_flags) {
    return any(bvec3(has(tag, BW_TAG_EASING), has(type.traits, BW_TYPE_STEERS),
                     has(field_flags, BW_FIELDS_PUSH)));
}

// Plans the arc from a bullet's anchor, and returns the target that it homes on or BW_NONE.
// `easing` has the members of a bw_easing. The arc lasts no longer than `most_seconds`.
// A kernel defines AT_ANY_PACE as 0 if it keeps only arcs whose pace is 1, which saves registers.
uint plan_arc(inout Bullet bullet, inout vec4 easing, bw_gpu_span span, bw_gpu_type type,
              bw_gpu_status status, Chooser chooser, float most_seconds) {
    bool has_forces = has(span.field_flags, BW_FIELDS_PUSH);
    bw_flyer flyer = bw_flyer(bullet.motion.position, bullet.motion.velocity, constants.forward,
                              constants.up, bw_easing(easing.x, easing.y, easing.z, easing.w),
                              bw_no_surroundings(has_forces), false, vec3(0), vec3(0), 0.0);
    uint goal = BW_NONE;
    if (type.homing > 0.0) {
        goal = find_goal(flyer, span, type, status, chooser, anchor_of(bullet));
    }
#if AT_ANY_PACE
    // If its time runs fast or slow, it feels the fields once more at the speed that they see.
    bw_flyer paced = flyer;
    for (bool feels = has_forces, is_first = true; feels; is_first = false) {
        paced.felt = bw_no_surroundings(true);
        feel_fields(paced, span, type, chooser.side.team, anchor_of(bullet));
        flyer.felt = is_first ? paced.felt : bw_felt_at_pace(flyer.felt, paced.felt);
        paced.velocity *= flyer.felt.pace;
        feels = is_first && flyer.felt.pace != 1.0;
    }
#else
    if (has_forces) {
        feel_fields(flyer, span, type, chooser.side.team, anchor_of(bullet));
    }
#endif
    if (most_seconds < BW_GPU_ENDLESS) {
        flyer.felt = bw_felt_for(flyer.felt, most_seconds);
    }
    bw_planned_arc arc = bw_plan_arc(type, flyer);
    bullet.arc = bw_gpu_arc(arc.travel, uint(arc.ticks), arc.velocity, flyer.felt.pace);
    easing.xz = vec2(arc.easing.speed_left, arc.easing.turn_left);
    bullet.tag &= easing.x + easing.z > 0.0 ? ~0u : ~BW_TAG_EASING;
    return goal;
}
