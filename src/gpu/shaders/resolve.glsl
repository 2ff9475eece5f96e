// Takes each busy bullet to the end of the latest step. One that needs an answer, or room for an
// event, is held, and later goes through the steps that it has missed.
//
// Each pass over a bullet does one thing: what is due where it stands, or else its next stretch.
// So the kernel has one copy of each large function, which a driver would take long to compile.
#pragma optionNV(unroll none) // NVIDIA's OpenGL driver would take longer still.
#define WITH_TREES true
#define AT_ANY_PACE 1
#include "changes.glsl"
#include "impact.glsl"

layout(local_size_x = BW_GROUP_SIZE) in;

// Bounds the time of one launch. A bullet that needs more is held.
#define MOST_PASSES 256
#define PASS_EFFORT 20u

// In ticks: the shortest stretch of a curve, the longest that may hold a jump, and BW_OPEN_END.
#define SHORTEST_STRETCH 183750.0
#define JUMP 700.0
#define OPEN_END 1411.0
#define LONGEST_AIRBORNE (32u * SUBSTEP >> BW_COARSE_BITS)

// A path that strays too far from its chord is halved, and then lengthened again bit by bit.
float longest;
uint calm_stretches;
bool starts_step; // It has yet to note where it is as its step begins.

void load(uint slot) {
    bullet = glance_at(slot);
    record = records[slot];
    bullet.scale = record.scale;
    if (has(bullet.tag, BW_TAG_ON_ARC)) {
        bullet.arc = read_arc(slot);
    }
    status = read_status(slot);
    easing =
        has(bullet.tag, BW_TAG_EASING) ? uintBitsToFloat(COLUMN(BW_COLUMN_EASING, slot)) : vec4(0);
    starts_step = !has(bullet.tag, BW_TAG_HELD);
    if (starts_step) {
        record.step = constants.finished_step + 1u;
        begin_stretch(later(record.clock, constants.finished_step == constants.step
                                              ? constants.end
                                              : constants.start));
        bool is_newer =
            constants.orders - record.next_order < constants.orders - constants.finished_orders;
        record.next_order = is_newer ? record.next_order : constants.finished_orders;
    }
    longest = BW_GPU_ENDLESS;
    calm_stretches = 0u;
}

// Whether the bullet may be near a remote shape before an answer to the next report could arrive.
bool is_heading_for_remote() {
    vec3 ahead = here.velocity * (constants.lookahead * seconds_between(span.start, span.end));
    Ray ray = ray_along(here.position, here.position + ahead,
                        type.sense * here.scale + STRAY * length(ahead));
    bool is_near = false;
    for (Walk walk = begin_walk(span); goes_on(walk) && !is_near;) {
        uint index = next_target(walk, ray, type.sensed & constants.remote_groups);
        if (index != BW_NONE) {
            bw_gpu_piece target = piece_of(span, index);
            is_near = has(target.flags, BW_PIECE_REMOTE) && is_foe(target, own_side());
        }
    }
    return is_near;
}

void store(bool is_held) {
    // An answer lasts for one round. If its contact was not reached, it must be asked for again.
    if (record.answer != BW_NONE) {
        change_course();
    }
    if (is_held) {
        atomicAdd(state.tally.held, 1u);
        atomicAdd(state.tally.changing, uint(record.due != 0u));
        atomicMax(state.tally.lag, constants.step + 1u - record.step);
    }
    put(BW_IS_ASKING,
        has(type.sensed, constants.remote_groups) && !is_held && is_heading_for_remote());
    bool is_watched = is(BW_IS_CROWDED | BW_IS_LANDED | BW_IS_STUCK) || record.passages.x != 0u ||
                      record.fields != 0u || bullet.arc.pace != 1.0;
    record.scale = bullet.scale;
    status.due = add_ticks(record.identity.born, earlier(record.alarm, type.lifetime));
    uint old_version = TAG(bullet.slot) & BW_TAG_TYPE;
    if (old_version != (bullet.tag & BW_TAG_TYPE)) {
        atomicAdd(type_counts[old_version], BW_NONE);
        atomicAdd(type_counts[bullet.tag & BW_TAG_TYPE], 1u);
    }
    bullet.tag &= ~(BW_TAG_HELD | BW_TAG_WATCHED | BW_TAG_SCALED);
    TAG(bullet.slot) = bullet.tag | BW_TAG_HAS_STATUS | (is_held ? BW_TAG_HELD : 0u) |
                       (is_watched ? BW_TAG_WATCHED : 0u) |
                       (bullet.scale != 1.0 ? BW_TAG_SCALED : 0u);
    write_motion(bullet.slot, bullet.motion);
    write_arc(bullet.slot, bullet.arc);
    write_status(bullet.slot, status);
    COLUMN(BW_COLUMN_EASING, bullet.slot) = floatBitsToUint(easing);
    records[bullet.slot] = record;
}

bw_ticks cut_at(bw_ticks stop, bw_ticks moment) {
    return both(is_before(record.clock, moment), !is_before(stop, moment)) ? moment : stop;
}

// Where the bullet's stretch ends. A curve is cut evenly, as the core cuts it.
bw_ticks end_of_stretch(bw_gpu_arm arm, bw_ticks expiry, bw_ticks order) {
    bw_ticks stop = earlier(span.end, expiry);
    if (is_in_tree(bullet)) {
        stop = earlier(cut_at(cut_at(stop, arm.shown), arm.hidden), arm.freed);
    } else {
        stop = cut_at(cut_at(stop, anchor_of(bullet)), arc_end_of(bullet));
    }
    bool bends = has(bullet.tag, BW_TAG_IN_TREE | BW_TAG_ON_ARC) || has(type.traits, BW_TYPE_BENDS);
    float most = bends && has(type.traits, BW_TYPE_TURNS) && !is(BW_IS_STUCK) ? float(SUBSTEP)
                 : bends || record.passages.x != 0u || has(span.field_flags, BW_FIELDS_CHANGE)
                     ? BW_GPU_BEAT
                     : BW_GPU_ENDLESS;
    float parts = ceil(float_of(subtract_ticks(stop, record.clock)) / min(most, longest) - 1e-3);
    stop = moment_of(record.clock, stop, 1.0 / max(parts, 1.0));
    return later(earlier(cut_at(stop, order), moment_at_age(record.alarm)), record.clock);
}

// The status by which a bullet homes. A boomerang keeps its own goal for what it becomes or fires.
bw_gpu_status homing_status() {
    uint shooter = has(type.traits, BW_TYPE_RETURNS) ? record.identity.shooter : 0u;
    uint home = record.mark;
    if (shooter != 0u && !is_homeward(span, shooter, home, anchor_of(bullet))) {
        home = BW_NONE;
        for (uint i = 0u; i < span.target_count; i++) {
            home = piece_of(span, i).generation == shooter ? i : home;
        }
        // One that is gone never comes back, and need not be looked for again.
        record.identity.shooter = home != BW_NONE ? shooter : 0u;
    }
    return shooter != 0u && is_homeward(span, shooter, home, anchor_of(bullet))
               ? bw_gpu_status(status.due, home, shooter)
               : status;
}

// Goes on from the end of an arc, or from a landing: along the next, or along a parabola.
void begin_arc() {
    record.identity.born = birth_at(arc_end_of(bullet));
    finish_arc(bullet);
    bullet.tag |= BW_TAG_HAS_PREVIOUS;
    if (is(BW_IS_ROLLING)) {
        put(BW_IS_ROLLING, false);
        record.rounds = 0u;
        change_course();
    }
    if (is(BW_IS_STUCK)) {
        ride();
    } else if (!either(landing.is_due, needs_arcs(bullet.tag, type, span.field_flags))) {
        bullet.tag &= ~BW_TAG_ON_ARC;
    } else {
        uint rolling = landing.is_due ? rest_of_substep() : 0u;
        vec2 eased = easing.xz;
        float most = landing.is_due ? float(rolling) / BW_TICKS_PER_SECOND : BW_GPU_ENDLESS;
        uint goal = plan_arc(bullet, easing, span, type, homing_status(), own_chooser(), most);
        if (is(BW_IS_LANDED)) {
            // The ground will cut this arc short, and anchor resumes only an easing that has a tick
            // left.
            easing.xz = max(easing.xz, vec2(greaterThan(eased, vec2(1024))));
            bullet.tag |= easing.x + easing.z > 0.0 ? BW_TAG_EASING : 0u;
        }
        if (landing.is_due) {
            roll_on(rolling, eased.x > 0.0);
        }
        if (goal != record.mark) {
            record.mark = goal;
            change_course();
        }
    }
}

// Whether the forces of fields have changed under a free bullet, so that it must start afresh.
bool must_restart() {
    if (is_in_tree(bullet) || is(BW_IS_STUCK | BW_IS_ROLLING) || is_waiting()) {
        return false;
    }
    return has(bullet.tag, BW_TAG_ON_ARC) ? has(span.field_flags, BW_FIELDS_RESTART) &&
                                                is_before(anchor_of(bullet), span.start) &&
                                                is_before(record.clock, arc_end_of(bullet))
                                          : has(span.field_flags, BW_FIELDS_PUSH);
}

// Applies `next`, which is on a sweep. False if there is no room for its event.
bool meet(Sweep sweep) {
    float fraction = next.touch.fraction;
    bw_ticks moment = next.is_answer ? later(record.cleared, record.clock)
                                     : moment_of(record.clock, record.stop, fraction);
    here = Place(point_at(sweep, fraction), mix(here.velocity, there.velocity, fraction),
                 here.rotation, mix(here.scale, there.scale, fraction));
    if (next.kind == EVENT_CONTACT || next.kind == EVENT_STOP) {
        Touch touch = next.touch;
        vec2 room = vec2(BW_GPU_ENDLESS);
        if (next.is_answer) {
            room = vec2(answers[record.answer].room_below, answers[record.answer].room_above);
            here.position =
                touch.surface.point + touch.surface.normal * touch.surface.distance + touch.offset;
        }
        if (next.kind == EVENT_STOP) {
            join_shapes(touch, room, sweep, moment);
        }
        return strike(Impact(moment, touch.surface, touch.offset,
                             touch.travel / seconds_between(span.start, span.end),
                             max(sweep.radius, max(type.radius * here.scale,
                                                   next.is_answer ? touch.surface.distance : 0.0)),
                             sweep.half_length, room));
    }
    if (next.kind == EVENT_GRAZE) {
        return graze(moment);
    }
    if (next.kind == EVENT_EDGE) {
        cross_edge(sweep, moment);
    } else if (next.kind == EVENT_EXIT) {
        die(BW_DEATH_BOUNDS, moment, here.position);
    } else if (next.kind == EVENT_GONE) {
        begin_stretch(moment);
        change_course();
    } else if (next.kind == EVENT_NEAR) {
        record.spent |= 1u << next.index;
        set_off(1u << next.index);
        begin_stretch(moment);
        change_course();
    } else {
        uint bit = load_zone(next.index).bit;
        record.fields ^= bit;
        if (has(record.fields, bit)) {
            enter_zone(next.index);
        }
        begin_stretch(moment);
    }
    return true;
}

// Takes the bullet along its stretch, to what it meets or to the end. False if it must wait.
bool fly(bool sweeps, bool is_last) {
    float ticks = float_of(subtract_ticks(record.stop, record.clock));
    float seconds = ticks / BW_TICKS_PER_SECOND * pace_of_path(bullet);
    float tolerance = path_tolerance() + 2.0 * skin_at(here.position);
    float deviation = length(deviation_of(here, there, seconds));
    float growth = abs(there.scale - here.scale) * (type.radius + type.half_length);
    bool jumps =
        is_in_tree(bullet) &&
        deviation > 4.0 * tolerance + (length(here.velocity) + length(there.velocity)) * seconds;
    bool can_halve = all(bvec3(!is_waiting(), record.last_fraction < 0.0,
                               ticks > (jumps ? JUMP : SHORTEST_STRETCH)));
    if (all(bvec3(sweeps, can_halve, max(0.25 * deviation, growth) > tolerance))) {
        longest = 0.5 * ticks;
        calm_stretches = 0u;
        return true;
    }
    longest = jumps                   ? BW_GPU_ENDLESS
              : ++calm_stretches > 1u ? min(2.0 * longest, BW_GPU_ENDLESS)
                                      : longest;

    float scale = 0.5 * (here.scale + there.scale);
    // A ray that bounces is thickened, so that rounding puts it neither inside a shape nor in a
    // crack.
    float radius = max(type.radius * scale, type.bounces > 0u ? 0.5 * skin_at(here.position) : 0.0);
    Sweep sweep =
        Sweep(here.position, there.position, radius, type.half_length * scale, here.velocity,
              there.velocity, step_fraction(record.clock), step_fraction(record.stop));
    next = Event(EVENT_NONE, 0u, NO_TOUCH, false);
    if (sweeps && !jumps && !is_beyond_reach(there.position) &&
        !probe(sweep, is_last ? 1.0 - OPEN_END / ticks : 1.0)) {
        return false;
    }
    if (next.kind != EVENT_NONE) {
        return meet(sweep);
    }
    begin_stretch(record.stop);
    return true;
}

void end_step(bool is_present) {
    if (both(is_present, is_beyond_reach(here.position))) {
        die(BW_DEATH_BOUNDS, record.clock, here.position);
        return;
    }
    put(BW_IS_LANDED,
        is(BW_IS_LANDED) && coarse(record.clock) - record.stopped_at <= LONGEST_AIRBORNE);
    record.step++;
    record.rounds = 0u;
    starts_step = true;
}

// Notes where the bullet is as its step begins. One that is ahead has `there` for that.
void start_step() {
    bool is_known =
        has(bullet.tag, BW_TAG_HAS_PREVIOUS) && is_before(span.start, anchor_of(bullet));
    record.previous = !is_ahead() ? here.position : is_known ? record.previous : there.position;
    record.fields &= is_ahead() ? ~0u : span.kept_fields;
    starts_step = false;
}

#define GOES_ON 0u
#define WAITS 1u
#define RESTS 2u

uint go_on_if(bool has_room) {
    return has_room ? GOES_ON : WAITS;
}

uint pass() {
    uint step = min(record.step, constants.step);
    span = span_of(step);
    type = type_of(bullet.tag);
    bullet.is_carried = is(BW_IS_STUCK);
    bw_gpu_arm arm =
        load_arm(constants.arms + (is_in_tree(bullet) ? bullet.motion.low : 0u) * ARM_QUADS);
    uint address = order_address(record.next_order);
    bw_gpu_zone order = load_zone(address);
    bool has_order =
        both(record.next_order != constants.orders,
             any(bvec3(order.leads == 0u, is_ahead(), !is_before(span.start, order.moment))));
    bw_ticks expiry = moment_at_age(type.lifetime);
    bool is_present = either(!is_in_tree(bullet), is_shown(arm, record.clock));
    bool is_acting = record.due != 0u || is(BW_IS_ENDING) || is_doomed(bullet.tag);
    if (record.last_fraction < 0.0) {
        record.stop = is_ahead()  ? (starts_step ? span.start : record.clock)
                      : is_acting ? record.clock
                                  : end_of_stretch(arm, expiry, has_order ? order.moment : NEVER);
    }
    place_ends(bullet, type, step, record.clock, record.stop, here, there);
    if (starts_step) {
        start_step();
    }

    bool has_arc_ended =
        both(has(bullet.tag, BW_TAG_ON_ARC), !is_before(record.clock, arc_end_of(bullet)));
    // A shot that was fired with an age flies the arcs of that first.
    bool is_behind_arcs = has_arc_ended && arc_end_of(bullet) != record.clock;
    if (record.due != 0u) {
        return go_on_if(apply_change());
    } else if (is(BW_IS_ENDING)) {
        return go_on_if(finish_dying());
    } else if (is_doomed(bullet.tag)) {
        die(has(bullet.tag, BW_TAG_KILLED) ? BW_DEATH_KILLED : BW_DEATH_CANCELLED, record.clock,
            here.position);
        return GOES_ON;
    }
    bool is_timely = !is_ahead() && !is_behind_arcs;
    bool has_expired = !is_before(record.clock, expiry);
    bool has_order_now = both(has_order, !is_before(record.clock, order.moment));
    bool order_comes_first = either(order.leads != 0u, !has_expired);
    if (both(has_order_now, either(is_ahead(), is_timely && order_comes_first))) {
        obey(order, address);
    } else if (is_ahead()) {
        return RESTS;
    } else if (is_timely && has_expired) {
        bool was_shown = !is_in_tree(bullet) || (is_before(arm.shown, record.clock) &&
                                                 !is_before(arm.hidden, record.clock));
        if (was_shown && !has(type.traits, BW_TYPE_QUIET)) {
            expire();
        } else {
            die(BW_DEATH_LIFETIME, record.clock, here.position);
        }
    } else if (is_timely && !is_before(record.clock, moment_at_age(record.alarm))) {
        ring_alarm();
    } else if (is_timely &&
               (is_in_tree(bullet) ? !is_before(record.clock, arm.freed) : must_restart())) {
        anchor(here.position, here.velocity, record.clock);
    } else if (both(is_timely, record.clock == span.end)) {
        end_step(is_present);
        bool has_more = death != BW_NONE || !is_ahead() || record.next_order != constants.orders;
        return has_more ? GOES_ON : RESTS;
    } else {
        landing = Landing(false, vec3(0), vec3(0), 0.0);
        bool is_last = record.stop == expiry || (is_in_tree(bullet) && record.stop == arm.hidden);
        if (!has_arc_ended && !fly(is_present, is_last)) {
            return WAITS;
        }
        if (either(has_arc_ended, landing.is_due)) {
            begin_arc();
        }
    }
    return GOES_ON;
}

// Leaves a bullet that has just been stored as dead to be drawn on, as src/attacks/fade.c does.
void begin_fading() {
    vec3 velocity = death == BW_DEATH_HIT ? vec3(0) : here.velocity * bullet.arc.pace;
    write_motion(bullet.slot, bw_gpu_motion(bullet.motion.position, record.clock.x,
                                            keep_heading(velocity, here.velocity), record.clock.y));
    COLUMN(BW_COLUMN_EASING, bullet.slot) = floatBitsToUint(here.rotation);
    records[bullet.slot].scale = here.scale;
    TAG(bullet.slot) = (bullet.tag & BW_TAG_TYPE) | BW_TAG_FADING | BW_TAG_SCALED |
                       (is_in_tree(bullet) ? BW_TAG_EASING : 0u);
}

void main() {
    uint slot = listed_slot(BW_LIST_BUSY);
    if (slot == BW_NONE || LAUNCH.rank > state.last_rehearsal) {
        return;
    }
    load(slot);
    death = BW_NONE;
    uint outcome = GOES_ON;
    bool fades = false;
    for (int i = 0; i < MOST_PASSES && effort < constants.most_effort && outcome == GOES_ON &&
                    death == BW_NONE;
         i++) {
        effort += PASS_EFFORT;
        bool was_in_tree = is_in_tree(bullet);
        outcome = pass();
        if ((death != BW_NONE || was_in_tree != is_in_tree(bullet)) &&
            constants.is_rehearsal == 0u) {
            // The host's kills count as of the next step, however far behind the bullet is.
            bool is_killed = death != BW_NONE && is_doomed(bullet.tag);
            fades = death != BW_NONE && type.fade_out > 0.0 &&
                    is_active(bullet, later(subtract_ticks(record.clock, bw_ticks(1, 0)),
                                            record.identity.born));
            post_notice(slot,
                        fades              ? death + BW_NOTICE_FADES
                        : death != BW_NONE ? death
                                           : BW_NOTICE_FREED,
                        is_killed ? constants.finished_step + 1u : record.step,
                        is_killed ? 0.0 : step_time(record.clock));
        }
    }
    if (constants.is_rehearsal != 0u) {
        return;
    }
    bullet.tag &= death != BW_NONE ? ~BW_TAG_ALIVE : ~0u;
    store(death == BW_NONE && outcome != RESTS);
    if (fades) {
        begin_fading();
    }
}
