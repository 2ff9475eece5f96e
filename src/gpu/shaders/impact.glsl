// What a contact does to a bullet: it pierces, bounces, rolls, sticks or dies, as in
// src/step/impacts.
#include "seams.glsl"

// A bullet that is pushed from deep inside one shape into another so often has no way out.
#define MOST_WEDGED 3u

// As in src/step/impacts/rebound.c and src/collision/response.c.
#define ROUNDS_OF_A_TRAP 12u
#define LEAST_PACE (1.0 / 1024.0)

// A contact that is being applied. `here` is the bullet at its moment.
struct Impact {
    bw_ticks moment;
    bw_nearest surface;
    vec3 offset;           // As in bw_contact.
    vec3 surface_velocity;
    float radius, half_length;
    vec2 room; // As in bw_gpu_answer.
};

// What strike leaves for roll_on, which follows in the same pass once an arc has been planned.
struct Landing {
    bool is_due;
    vec3 surface_velocity; // By the bullet's own time.
    vec3 ground;           // The normal of what it rolled on before, or 0...
    float rise;            // ...and as in bw_ground.
};

Landing landing;

vec3 reflect_inward(vec3 velocity, vec3 normal) {
    return velocity - 2.0 * min(dot(velocity, normal), 0.0) * normal;
}

// As bw_bounce_velocity.
vec3 bounce_velocity(vec3 velocity, vec3 normal) {
    vec3 reflected = reflect_inward(velocity, normal) * type.bounce_keep;
    if (type.scatter == 0.0) {
        return reflected;
    }
    uint own =
        mix_seed(mix_seed(constants.seed, FIRST_SLOT + bullet.slot), record.identity.generation);
    uint seed = mix_seed(own, record.bounces);
    float draw = random(seed, 0u);
    vec3 level = is_flat(vec3(0, 0, 1), velocity, normal) ? vec3(0, 0, 1) : constants.up;
    if (is_flat(level, velocity, normal)) {
        return reflect_inward(bw_turned(reflected, level, type.scatter * draw), normal);
    }
    vec3 axis = unit_or(reflected, vec3(1, 0, 0));
    float drop = 2.0 * square(unit_circle(0.5 * type.scatter / TAU).y) * abs(draw);
    vec3 side = bw_turned(perpendicular(axis), axis, 0.5 * TAU * random(seed, 1u));
    vec3 heading = axis * (1.0 - drop) + side * sqrt(max(drop * (2.0 - drop), 0.0));
    return reflect_inward(heading * length(reflected), normal);
}

// Where the bullet is just clear of the surface, once a capsule has turned to `velocity`; unless it
// `lies` down. A capsule stops short of another wall on its way there, as in bw_contact_clear.
vec3 clear_of_surface(Impact impact, vec3 velocity, bool lies) {
    vec3 normal = impact.surface.normal;
    vec3 arm =
        (lies ? 0.0 : impact.half_length) * unit_or(keep_heading(velocity, here.velocity), vec3(0));
    float skin = skin_at(here.position);
    float was = dot(here.position - impact.surface.point, normal);
    float height = abs(dot(arm, normal)) + max(impact.radius, 0.5 * skin) + skin;
    return impact.surface.point + reject(impact.offset, normal) +
           normal * clamp(height, was - impact.room.x, was + impact.room.y);
}

// The heading that a bullet keeps if it comes to rest. A capsule that falls straight tips over.
vec3 heading_on_ground(vec3 normal) {
    vec3 along = reject(here.velocity, normal);
    vec3 tipped = unit_or(reject(constants.forward, normal), cross(constants.up, normal));
    return largest(along) > 0.0 ? along : type.half_length > 0.0 ? tipped : here.velocity;
}

// The ticks from the bullet's clock to the end of its substep, or of the step.
uint rest_of_substep() {
    bw_ticks past = after(subtract_ticks(record.clock, span.start), span.substep_phase);
    divide_ticks(past, bw_ticks(SUBSTEP, 0));
    return earlier(after(record.clock, SUBSTEP - past.x), span.end).x - record.clock.x;
}

// As roll in src/collision/response.c: the travel and the last velocity.
mat2x3 roll(vec3 velocity, vec3 pull, float load, float seconds) {
    float braking = type.friction * load;
    vec3 unbraked = velocity + pull * seconds;
    float speed = length(unbraked);
    if (speed <= braking * seconds + 1e-6 * (length(pull) + load) * seconds + 1e-9) {
        float stop = braking > 0.0 ? min(length(velocity) / braking, seconds) : 0.0;
        return mat2x3(shown_velocity(velocity) * (0.5 * stop), vec3(0));
    }
    vec3 last = unbraked * (1.0 - braking * seconds / speed);
    return mat2x3((velocity + last) * (0.5 * seconds), last);
}

// Turns the arc that a bullet which has just landed would fly into one along the surface, of at
// most `ticks`. If it has met this while it rolled on another, it follows their crease.
void roll_on(uint ticks, bool eases_speed) {
    vec3 normal = record.normal;
    vec3 surface = landing.surface_velocity;
    // An arc that was cut to those ticks may be short of them by its rounding.
    ticks = bullet.arc.ticks + 8u < ticks ? bullet.arc.ticks : ticks;
    float own_tick = bullet.arc.pace / BW_TICKS_PER_SECOND;
    float seconds = float(ticks) * own_tick;
    vec3 last = bullet.arc.velocity;
    // A speed that is being eased gives nothing up to the ground.
    float lift = dot(surface, normal);
    vec3 eased = normal * lift + unit_or(reject(last, normal), last) *
                                     sqrt(max(dot(last, last) - lift * lift, 0.0));
    vec3 pull = ((eases_speed ? eased : last) - bullet.motion.velocity) /
                max(float(bullet.arc.ticks) * own_tick, 1e-12);
    vec3 relative = reject(bullet.motion.velocity - surface, normal);
    float load = max(-dot(pull, normal), 0.0);
    mat2x3 rolled = roll(relative, pull + normal * load, load, seconds);
    vec3 crease = cross(normal, landing.ground);
    if (both(dot(rolled[0], landing.ground) < landing.rise * seconds, length(crease) >= 1e-3)) {
        vec3 along = normalize(crease);
        rolled = roll(along * dot(relative, along), along * dot(pull, along),
                      length(reject(pull, along)), seconds);
        // The crease itself slides across this surface as the other one moves.
        surface += reject(landing.ground, normal) * (landing.rise / dot(crease, crease));
    }
    bullet.tag |= BW_TAG_ON_ARC;
    bullet.arc = bw_gpu_arc(rolled[0] + surface * seconds, ticks,
                            keep_heading(rolled[1] + surface, bullet.motion.velocity),
                            bullet.arc.pace);
    put(BW_IS_ROLLING, true);
}

// Has a bullet that was just anchored, and whose time stands still, go with a wall for some ticks.
void push_along(vec3 wall_velocity, uint ticks, float pace) {
    bw_ticks end = after(record.clock, ticks);
    bullet.motion =
        bw_gpu_motion(bullet.motion.position + wall_velocity * (float(ticks) / BW_TICKS_PER_SECOND),
                      end.x, bullet.motion.velocity, end.y);
    record.identity.born = after(record.identity.born, uint(float(ticks) * (1.0 - pace)));
    record.rounds = 0u;
}

// What the fields do to the bullet at a moment and a place; or nothing, unless that `matters`.
bw_surroundings felt_at(bw_ticks moment, vec3 position, vec3 velocity, bool matters) {
    bw_flyer flyer = bw_flyer(position, velocity, vec3(0), vec3(0),
                              bw_easing(0.0, 0.0, 0.0, 0.0), bw_no_surroundings(true), false,
                              vec3(0), vec3(0), 0.0);
    if (matters) {
        feel_fields(flyer, span, type, record.identity.team, moment);
    }
    return flyer.felt;
}

// Whether the bullet goes to and fro in a crease that closes on it, and gets nowhere.
bool is_trapped(bw_ticks moment, float speed) {
    float flown = (float(coarse(moment) - record.stopped_at) - 1.0) *
                  (float(1u << BW_COARSE_BITS) / BW_TICKS_PER_SECOND);
    return both(record.rounds >= ROUNDS_OF_A_TRAP, flown * speed <= 16.0 * skin_at(here.position));
}

// How often in a row, with this, it has been found deep inside a shape at this moment.
uint times_wedged(Impact impact) {
    bool is_deep = impact.surface.distance < 0.75 * impact.radius - 16.0 * skin_at(here.position);
    uint before = record.stopped_at == coarse(impact.moment)
                      ? bitfieldExtract(record.flags, BW_WEDGED_SHIFT, 3)
                      : 0u;
    return is_deep ? before + 1u : 0u;
}

uint outcome_of(bool stops, bool is_wedged, bool lands) {
    if (!stops) {
        return record.pierces < type.pierces ? BW_OUTCOME_PIERCED : BW_OUTCOME_DIED;
    }
    if (record.bounces >= type.bounces || is_wedged) {
        return has(type.traits, BW_TYPE_STICKS) ? BW_OUTCOME_STUCK : BW_OUTCOME_DIED;
    }
    return lands ? BW_OUTCOME_LANDED : BW_OUTCOME_BOUNCED;
}

// Counts a hit, and has the changes and the children that it sets off fall due.
void note_hit(bw_gpu_piece piece, bw_gpu_piece target, uint outcome) {
    uint key = key_of(piece.target, target.generation);
    if (has(type.traits, BW_TYPE_CHOOSES) && has(target.groups, type.hurts) &&
        !is_recent(own_chooser(), key)) {
        record.older = uvec4(record.recent.w, record.older.xyz);
        record.recent = uvec4(key, record.recent.xyz);
    }
    if (target.graze_radius > 0.0) {
        note_graze(key, 0u);
    }
    bool bounces = outcome == BW_OUTCOME_BOUNCED || outcome == BW_OUTCOME_LANDED;
    bool dies = outcome == BW_OUTCOME_DIED;
    if (outcome == BW_OUTCOME_PIERCED) {
        record.pierces++;
        put(BW_IS_ARRIVING, next.touch.fraction == 0.0);
        put(BW_IS_CROWDED, is(BW_IS_CROWDED) || record.passages.w != 0u);
        record.passages = uvec4(passage_key(piece, next.index, target), record.passages.xyz);
    }
    record.bounces += uint(bounces);
    set_off(dies ? (type.on_hit & type.children) | type.on_death
                 : type.on_hit | (bounces ? type.on_bounce : 0u));
    put(BW_IS_STRIKING, true);
    put(BW_IS_ENDING, dies);
}

// Applies the contact of `next`. False if there is no room for its event.
bool strike(Impact impact) {
    bw_gpu_piece piece = piece_of(span, next.index);
    bw_gpu_piece target = piece_of(span, piece.target);
    vec3 normal = impact.surface.normal;
    bw_surroundings felt = felt_at(impact.moment, here.position, here.velocity,
                                   all(bvec3(has(span.field_flags, BW_FIELDS_PUSH),
                                             next.kind == EVENT_STOP, type.bounces > 0u)));
    float pace = max(felt.pace, LEAST_PACE);
    vec3 surface = impact.surface_velocity / pace;
    vec3 relative = here.velocity - surface;
    float approach = -dot(relative, normal);
    bool stops = next.kind == EVENT_STOP;
    bool waits = stops && is_out_of_rounds(impact.moment);
    uint wedged = times_wedged(impact);
    vec3 gravity = type.acceleration + felt.acceleration;
    float landing_speed = landing_speed_in(gravity);
    bool is_spent = both(approach * type.bounce_keep < landing_speed,
                         either(dot(gravity, normal) < 0.0, has(type.traits, BW_TYPE_PRESSES)));
    bool lands = both(landing_speed > 0.0,
                      either(is_spent, is_trapped(impact.moment, length(relative) * pace)));
    // A landed bullet meets the ground again and again, with no events.
    bool is_silent = all(bvec4(stops, wedged <= MOST_WEDGED, is(BW_IS_LANDED),
                               both(landing_speed > 0.0, approach <= landing_speed)));
    uint outcome = waits       ? BW_OUTCOME_BOUNCED
                   : is_silent ? BW_OUTCOME_LANDED
                               : outcome_of(stops, wedged > MOST_WEDGED, lands);
    bool rebounds = either(outcome == BW_OUTCOME_BOUNCED, outcome == BW_OUTCOME_LANDED);
    bool is_pushed = all(bvec3(rebounds, pace == LEAST_PACE, largest(surface) > 0.0));
    waits = either(waits, is_pushed);
    outcome = is_pushed ? BW_OUTCOME_BOUNCED : outcome;
    if (!waits && !is_silent) {
        if (!announce(outcome, impact.moment, impact.surface.point, here.velocity)) {
            return false;
        }
        happening.normal = normal;
        happening.amount = has(target.groups, type.hurts) ? type.damage : 0.0;
        happening.host_part = next.is_answer ? answers[record.answer].host_part : uvec2(0);
        happening.piece = next.index;
        happening.piece_generation = piece.generation;
        happening.inside = uvec4(0);
        if (stops && outcome != BW_OUTCOME_DIED) {
            relative = bounce_velocity(relative, normal);
        }
        note_hit(piece, target, outcome);
    }
    vec3 ground = is(BW_IS_ROLLING) ? record.normal : vec3(0);
    record.normal = stops || !is(BW_IS_ROLLING) ? normal : record.normal;
    record.last_fraction = next.touch.fraction;
    record.last_piece = next.index;
    if (outcome == BW_OUTCOME_DIED && record.due == 0u &&
        !has(type.traits, BW_TYPE_BLASTS_ON_IMPACT)) {
        die(BW_DEATH_HIT, impact.moment, here.position);
        return true;
    }
    // A bullet that needs round trips faster than they come would fall behind for ever.
    bool is_far_behind =
        next.is_answer && 2u * (constants.step - record.step) > constants.max_lag &&
        record.due == 0u && outcome != BW_OUTCOME_DIED && outcome != BW_OUTCOME_STUCK;
    if (outcome == BW_OUTCOME_PIERCED && type.pierce_keep == 1.0 && !is_far_behind) {
        if (record.due != 0u || next.is_answer) {
            begin_stretch(impact.moment);
        }
        if (has(piece.flags, BW_PIECE_REMOTE)) {
            change_course();
        }
        return true;
    }

    bool has_landed = outcome == BW_OUTCOME_LANDED;
    float rise = dot(here.velocity - surface, ground);
    landing = Landing(both(has_landed, !is_far_behind), surface, ground,
                      abs(rise) > 1e-3 * max(largest(here.velocity), 1.0) ? rise : 0.0);
    relative = has_landed ? reject(relative, normal) : relative;
    vec3 velocity = both(rebounds, !waits)          ? relative + surface
                    : outcome == BW_OUTCOME_STUCK   ? impact.surface_velocity
                    : outcome == BW_OUTCOME_PIERCED ? here.velocity * type.pierce_keep
                                                    : here.velocity;
    // One that starts inside sticks as deep under its way out as it is.
    vec3 position = outcome == BW_OUTCOME_STUCK && impact.surface.distance < 0.0
                        ? impact.surface.point + normal * impact.surface.distance + impact.offset
                        : here.position;
    vec3 clear = clear_of_surface(impact, velocity, either(has_landed, is(BW_IS_LANDED)));
    // One that lies on the ground rolls from that very spot, so that at rest it keeps its bits.
    bool lies = is_silent && !is(BW_IS_ROLLING) &&
                abs(dot(position - clear, normal)) < 0.5 * skin_at(position);
    swing_to(velocity);
    here.velocity = has_landed ? heading_on_ground(normal) : here.velocity;
    anchor(rebounds && !lies ? clear : position, velocity, impact.moment);
    if (rebounds) {
        count_round(impact.moment);
        record.flags = bitfieldInsert(record.flags, wedged, BW_WEDGED_SHIFT, 3);
        put(BW_IS_REBOUNDED, true);
    }
    if (is_pushed) {
        push_along(impact.surface_velocity, rest_of_substep(), felt.pace);
    } else if (is_far_behind) {
        wait_until(constants.end);
    } else if (waits) {
        wait_for_rounds();
    } else if (has_landed) {
        put(BW_IS_LANDED, true);
    } else if (outcome == BW_OUTCOME_STUCK) {
        bullet.tag |= BW_TAG_ON_ARC;
        record.mark = next.index;
        record.mark_generation = piece.generation;
        record.passages = uvec4(0);
        put(BW_IS_LANDED, false);
        put(BW_IS_STUCK, true);
    }
    return true;
}

// Gives a stuck bullet an arc that keeps it on its piece, or lets it fall if that has gone.
void ride() {
    bw_gpu_piece piece = piece_of(span, record.mark);
    bw_gpu_piece target = piece_of(span, piece.target);
    bw_ticks gone_at = earlier(piece.gone_at, target.gone_at);
    if (piece.generation != record.mark_generation || !has(piece.flags, BW_PIECE_COLLIDES) ||
        !is_before(record.clock, gone_at)) {
        put(BW_IS_STUCK | BW_IS_ATTACHED, false);
        change_course();
        return;
    }
    Body body = body_of(piece, record.mark, target.track);
    // Its time is set anew in each substep, as by bw_stuck_keep_pace.
    bool is_paced = has(span.field_flags, BW_FIELDS_PACE);
    bw_ticks end = earlier(earlier(span.end, gone_at),
                           after(record.clock, is_paced ? rest_of_substep() : uint(BW_GPU_BEAT)));
    mat2x3 places = mat2x3(0);
    for (uint left = end == record.clock ? 1u : 2u; left > 0u; left--) {
        float when = step_fraction(left == 2u ? record.clock : end);
        Pose pose = pose_within(pose_on(body.outer, when), pose_on(body.inner, when));
        if (!is(BW_IS_ATTACHED)) {
            vec3 position = bullet.motion.position;
            record.normal = to_local(pose, position + record.normal * skin_at(position));
            put(BW_IS_ATTACHED, true);
        }
        places = mat2x3(places[1], to_world(pose, record.normal));
    }
    vec3 travel = places[1] - places[0];
    vec3 velocity =
        keep_heading(travel / seconds_between(record.clock, end), bullet.motion.velocity);
    bullet.motion = bw_gpu_motion(places[0], record.clock.x, velocity, record.clock.y);
    bullet.arc = bw_gpu_arc(travel, end.x - record.clock.x, velocity,
                            felt_at(record.clock, places[0], vec3(0), is_paced).pace);
}

// Wraps or reflects a bullet at a side of the bounds, as bw_flight_edge does.
void cross_edge(Sweep sweep, bw_ticks moment) {
    vec3 outward = outward_of(next.index);
    bool wraps = has(type.wrap, 1u << next.index);
    vec3 position = clamp(here.position, constants.bounds_min, constants.bounds_max);
    float speed = dot(here.velocity, outward);
    // One that is only pressed against the side gets a hop that outlasts its stretch.
    float push = speed > 0.0 ? speed
                             : dot(sweep.to - position, outward) /
                                   max(seconds_between(record.clock, record.stop), 1e-4);
    bool waits = is_out_of_rounds(moment);
    vec3 jump = outward * -abs(dot(constants.bounds_max - constants.bounds_min, outward));
    vec3 velocity = wraps ? here.velocity : here.velocity - 2.0 * push * outward;
    swing_to(velocity);
    anchor(wraps ? clamp(position + jump, constants.bounds_min, constants.bounds_max) : position,
           velocity, moment);
    count_round(moment);
    record.previous = wraps ? bullet.motion.position : record.previous;
    if (wraps || speed > 0.0) {
        record.edges++;
        set_off(type.on_edge);
    }
    if (waits) {
        wait_for_rounds();
    }
}

// False if there is no room for the event.
bool graze(bw_ticks moment) {
    bw_gpu_piece target = piece_of(span, next.index);
    if (!announce(BW_HAPPENING_GRAZE, moment, here.position, here.velocity)) {
        return false;
    }
    happening.piece = next.index;
    happening.piece_generation = target.generation;
    note_graze(key_of(next.index, target.generation),
               target.graze_every != 0u ? max(coarse(moment) + target.graze_every, 1u) : 0u);
    set_off(type.on_graze);
    begin_stretch(moment);
    return true;
}
