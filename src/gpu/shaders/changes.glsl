// Timers, orders and what changes do to a bullet, as in src/step/changes. Each function acts at
// the start of the bullet's stretch.
#include "flight.glsl"

// As in src/step/changes/effects.c.
#define PASSING_AGE bw_ticks(70560, 0)
#define MOST_FLIPS 16u

// Has the timers of its alarm fall due, and sets that to the next.
void ring_alarm() {
    // The timers of an age that it was fired with, or at which it is inactive, are skipped.
    bool is_set = !is_before(record.alarm, bw_ticks(0));
    bw_ticks age = is_set ? record.alarm : age_now();
    uint due = 0u;
    record.alarm = NEVER;
    for (uint timers = type.on_time; timers != 0u; timers &= timers - 1u) {
        bw_gpu_change change = load_change(type.changes + uint(findLSB(timers)) * CHANGE_QUADS);
        bw_ticks coming = change.at;
        if (!is_before(age, change.at)) {
            bw_ticks rest = subtract_ticks(age, change.at);
            uint beat = divide_ticks(rest, change.every);
            due |= rest == bw_ticks(0) && beat < change.count ? timers & -timers : 0u;
            coming = beat + 1u < change.count ? add_ticks(subtract_ticks(age, rest), change.every)
                                              : NEVER;
        }
        record.alarm = earlier(record.alarm, coming);
    }
    set_off(is_set && is_active(bullet, record.clock) ? due : 0u);
    put(BW_IS_TIMED, true);
}

// Has the change of a field, or of an order, fall due.
void enter_zone(uint address) {
    set_off(1u);
    record.due_from = address;
}

// Moves on past an order, which acts if it picks the bullet.
void obey(bw_gpu_zone order, uint address) {
    Pose pose = Pose(order.track.from, order.track.rotation);
    vec3 arm = unit_or(here.velocity, constants.forward) * (type.half_length * here.scale);
    vec3 offset;
    bw_nearest surface = surface_near(Shape(order.kind, order.a, order.b, order.radius),
                                   to_local(pose, here.position), unrotate(pose.rotation, arm),
                                   vec3(1, 0, 0), offset);
    if (takes(order, address, type, record.identity.team) &&
        (order.include_inactive != 0u || is_active(bullet, record.clock)) &&
        (order.kind == BW_SHAPE_NONE || surface.distance <= type.radius * here.scale)) {
        enter_zone(address);
    }
    record.next_order += order.size;
}

void steer(bw_gpu_change change, Choice aim) {
    bool is_sudden = change.over == 0.0;
    vec3 heading = unit_or(aim.center - here.position, unit_or(here.velocity, constants.forward));
    heading =
        is_sudden && change.turn != 0.0 ? bw_turned(heading, constants.up, change.turn) : heading;
    float speed = is_sudden && change.speed >= 0.0 ? change.speed : length(here.velocity);
    vec3 velocity = heading * max(speed, BW_GPU_CREEP);
    bool jumps = dot(velocity - here.velocity, record.normal) >
                 landing_speed_in(type.acceleration) + 1e-3 * speed;
    swing_to(velocity);
    here.velocity = velocity;
    anchor(here.position, here.velocity, record.clock);
    put(BW_IS_LANDED, is(BW_IS_LANDED) && !jumps);

    easing.z = change.aim != 0u ? 0.0 : easing.z;
    easing.xy = change.speed >= 0.0 ? vec2(change.over, change.speed) : easing.xy;
    if (change.turn != 0.0 && !is_sudden) {
        easing.zw =
            vec2(change.over, min(change.turn * BW_TICKS_PER_SECOND / change.over, MOST_SPEED));
    }
    bullet.tag = (bullet.tag & ~BW_TAG_EASING) |
                 (easing.x + easing.z > 0.0 ? BW_TAG_EASING | BW_TAG_ON_ARC : 0u);
}

// Asks the CPU to fire a child attack. False if there is no room for that.
bool fire(bw_gpu_change change, Choice aim) {
    bool is_aimed = aim.target != BW_NONE;
    vec3 lift = is(BW_IS_STRIKING) ? record.normal * (2.0 * skin_at(here.position)) : vec3(0);
    if (!announce(is_aimed ? BW_HAPPENING_AIMED_CHILD : BW_HAPPENING_CHILD, record.clock,
                  here.position + lift, shown_velocity(here.velocity) * change.inherit)) {
        return false;
    }
    vec3 along = unit_or(here.velocity, constants.forward);
    happening.normal = change.heading == BW_HEADING_WORLD ? constants.forward
                       : change.heading == BW_HEADING_NORMAL && is(BW_IS_STRIKING)
                           ? record.normal
                           : unit_or(aim.center - here.position, along);
    happening.amount = type.radius + type.half_length;
    happening.host_part = uvec2(change.pattern, change.pattern_generation);
    bool takes_aim = is_aimed && status.goal_generation != 0u;
    happening.piece = takes_aim ? aim.target : status.goal;
    happening.piece_generation =
        takes_aim ? piece_of(span, aim.target).generation : status.goal_generation;
    bw_ticks age = age_now();
    happening.type = is_before(age, bw_ticks(SUBSTEP, 0))
                         ? min((record.flags >> BW_DEPTH_SHIFT) + 1u, 255u)
                         : 0u;
    uint hits = record.pierces + record.bounces - uint(!is(BW_IS_ENDING | BW_IS_STUCK));
    float beat = float_of(subtract_ticks(age, change.at)) / float_of(change.every);
    happening.volley = is(BW_IS_TIMED)            ? uint(round(max(beat, 0.0)))
                       : change.counts_hits != 0u ? hits
                                                  : 0u;
    uvec4 inside = uvec4(0);
    if (is(BW_IS_STRIKING)) {
        uint struck = key_of(record.last_piece, piece_of(span, record.last_piece).generation);
        inside = is(BW_IS_ENDING) ? uvec4(struck, record.passages.xyz) : record.passages;
    }
    happening.next_order = record.next_order;
    happening.inside = inside;
    happening.recent = record.recent;
    happening.older = record.older;
    return true;
}

// As bw_regroup_passages. It does not look for the parts that it is in, but counts as having
// forgotten them.
void regroup_passages() {
    uvec4 kept = uvec4(0);
    for (uvec4 rest = record.passages.wzyx; rest != uvec4(0); rest = uvec4(rest.yzw, 0)) {
        uint index = rest.x % (1u << BW_KEY_INDEX_BITS);
        bw_gpu_piece piece = piece_of(span, index);
        if (both(piece.generation != 0u, key_of(index, piece.generation) == rest.x)) {
            kept = uvec4(key_of(piece.target, piece_of(span, piece.target).generation), kept.xyz);
            put(BW_IS_CROWDED, is(BW_IS_CROWDED) || has(type.traits, BW_TYPE_BY_PART));
        }
    }
    record.passages = kept;
}

void become(uint version) {
    uint flips = is_before(age_now(), PASSING_AGE)
                     ? bitfieldExtract(record.flags, BW_FLIPS_SHIFT, 8) + 1u
                     : 0u;
    if (flips > MOST_FLIPS) {
        return;
    }
    record.flags = bitfieldInsert(record.flags, flips, BW_FLIPS_SHIFT, 8);
    bullet.tag = (bullet.tag & ~BW_TAG_TYPE) | version;
    bw_gpu_type old = type;
    type = type_of(version);
    float growth = (type.radius + type.half_length - old.radius - old.half_length) * here.scale;
    if (!is_in_tree(bullet) && !is(BW_IS_STUCK)) {
        // A larger type would find itself inside the surface that it has just left.
        bool has_bounced = is(BW_IS_STRIKING) && record.stopped_at == coarse(record.clock);
        anchor(here.position + (has_bounced ? record.normal * max(growth, 0.0) : vec3(0)),
               here.velocity, record.clock);
    }
    change_course();
    record.identity.born = add_ticks(record.identity.born, age_now());
    record.identity.color = type.color != old.color ? type.color : record.identity.color;
    record.alarm = type.first_timer;
    record.margin = max(record.margin - min(growth, (type.radius - old.radius) * here.scale), 0.0);
    if (has(type.traits ^ old.traits, BW_TYPE_BY_PART)) {
        regroup_passages();
    }
    record.appears = 0.0;
    record.pierces = record.bounces = record.edges = record.spent = 0u;
}

// Ends the bullet as its lifetime does.
void expire() {
    set_off(type.on_death);
    put(BW_IS_ENDING, true);
}

// The target that a change aims at. By a timer it goes for one that it has just hit if there is no
// other.
Choice choose(uint groups, bool is_timed) {
    Chooser chooser = own_chooser();
    Choice choice = Choice(BW_NONE, here.position);
    while (groups != 0u) {
        choice = nearest_target(span, chooser, groups, MOST_SPEED, here.position,
                                step_fraction(record.clock), record.clock, is_timed);
        groups = choice.target == BW_NONE && is_timed && chooser.recent.x != 0u ? groups : 0u;
        chooser.recent = chooser.older = uvec4(0);
    }
    return choice;
}

// Applies the first change that is due; or if that steers and then fires, its first half. False if
// there is no room for its event.
bool apply_change() {
    bw_gpu_change change = load_change(record.due_from + uint(findLSB(record.due)) * CHANGE_QUADS);
    bool steers =
        (change.aim != 0u || change.turn != 0.0 || change.speed >= 0.0) && !is(BW_IS_STEERED);
    bool fires = change.pattern_generation != 0u && !is_beyond_reach(here.position);
    Choice aim = choose(steers                                         ? change.aim
                        : fires && change.heading == BW_HEADING_TARGET ? change.heading_groups
                                                                       : 0u,
                        steers && is(BW_IS_TIMED));
    if (steers) {
        steer(change, aim);
    } else if (fires && !fire(change, aim)) {
        return false;
    }
    put(BW_IS_STEERED, steers && fires);
    if (is(BW_IS_STEERED)) {
        return true;
    }
    record.due &= record.due - 1u;
    if (change.become != BW_NONE) {
        become(change.become);
    }
    if (change.end == BW_DEATH_CANCELLED) {
        die(BW_DEATH_CANCELLED, record.clock, here.position);
    } else if (change.end != BW_NONE) {
        expire();
    }
    return true;
}

// Ends a bullet that has fired its last children, and has the CPU deal its blast. False if there is
// no room for that.
bool finish_dying() {
    bool is_hit = is(BW_IS_STRIKING);
    if (has(type.traits, is_hit ? BW_TYPE_BLASTS_ON_IMPACT : BW_TYPE_BLASTS_ON_LIFETIME) &&
        !is_beyond_reach(here.position)) {
        if (!announce(BW_HAPPENING_EXPLOSION, record.clock, here.position, here.velocity)) {
            return false;
        }
        happening.normal =
            here.position + (is_hit ? record.normal * (2.0 * skin_at(here.position)) : vec3(0));
        happening.piece = is_hit ? record.last_piece : BW_NONE;
    }
    die(is_hit ? BW_DEATH_HIT : BW_DEATH_LIFETIME, record.clock, here.position);
    return true;
}
