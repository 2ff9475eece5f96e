// Finds the first thing that a bullet meets along its stretch.
#include "flight.glsl"

BUFFER(BW_BINDING_EXCHANGE) restrict readonly buffer Batch { bw_gpu_answer answers[]; };

// Of events at one instant, the first of these comes first.
#define EVENT_CONTACT 0u
#define EVENT_STOP 1u // A contact with what stops it.
#define EVENT_NEAR 2u
#define EVENT_FIELD 3u
#define EVENT_GRAZE 4u
#define EVENT_EDGE 5u
#define EVENT_EXIT 6u
#define EVENT_GONE 7u // An answer whose piece has broken meanwhile.
#define EVENT_NONE 8u

struct Event {
    uint kind;
    uint index; // Of the piece, the change or the side; or the address of the field.
    Touch touch;
    bool is_answer;
};

Event next;
bool needs_answer; // Its stretch comes near a remote shape.

bool precedes(float fraction, uint kind, uint index, float other_fraction, uint other_kind,
              uint other_index) {
    bool wins_tie = either(kind < other_kind, both(kind == other_kind, index < other_index));
    return either(fraction < other_fraction, both(fraction == other_fraction, wins_tie));
}

bool is_sooner(float fraction, uint kind, uint index) {
    return both(fraction <= 1.0,
                precedes(fraction, kind, index, next.touch.fraction, next.kind, next.index));
}

void offer(float fraction, uint kind, uint index) {
    if (is_sooner(fraction, kind, index)) {
        next.kind = kind;
        next.index = index;
        next.touch.fraction = fraction;
    }
}

uint passage_key(bw_gpu_piece piece, uint index, bw_gpu_piece target) {
    return has(type.traits, BW_TYPE_BY_PART) ? key_of(index, piece.generation)
                                             : key_of(piece.target, target.generation);
}

// As bw_is_passing, at the bullet's latest contact or else at the start of its stretch.
bool is_passing(bw_gpu_piece piece, uint index, Sweep sweep) {
    Body body = body_of(piece, index, piece_of(span, piece.target).track);
    if (!has(type.traits, BW_TYPE_BY_PART) && piece.next != BW_NONE) {
        body.shape = ball(piece.whole_center, piece.whole_radius);
    } else if (piece.bounds > 0.0) {
        body.shape = ball(piece.center, piece.bounds);
    }
    // It has left only once no other chord of its path can touch.
    float slack = 2.0 * path_tolerance() + 8.0 * skin_at(sweep.from) + record.margin;
    return touch_at(body, sweep, max(record.last_fraction, 0.0)).surface.distance <=
           sweep.radius + slack;
}

void close_passages(Sweep sweep) {
    uvec4 kept = uvec4(0);
    for (uvec4 rest = record.passages.wzyx; rest != uvec4(0); rest = uvec4(rest.yzw, 0)) {
        uint index = rest.x % (1u << BW_KEY_INDEX_BITS);
        bw_gpu_piece piece = piece_of(span, index);
        if (piece.generation == 0u || key_of(index, piece.generation) != rest.x) {
            continue;
        }
        if (is_passing(piece, index, sweep)) {
            kept = uvec4(rest.x, kept.xyz);
        } else if (has(piece.flags, BW_PIECE_REMOTE)) {
            change_course();
        }
    }
    record.passages = kept;
    record.margin = kept.x != 0u ? record.margin : 0.0;
}

// The fraction from which the bullet may graze a target, or MISS.
float first_graze(bw_gpu_piece target, uint key) {
    uvec4 dues = record.graze_due * uvec4(equal(record.grazed, uvec4(key)));
    uint due = dues.x + dues.y + dues.z + dues.w;
    if (!holds(record.grazed, key)) {
        return has(target.flags, BW_PIECE_GRAZES_ON_ENTRY) && holds(record.passages, key) ? MISS
                                                                                          : 0.0;
    }
    float wait = float(int(due - coarse(record.clock))) * float(1u << BW_COARSE_BITS);
    return due != 0u ? max(wait, 0.0) / float_of(subtract_ticks(record.stop, record.clock)) : MISS;
}

Sweep reversed(Sweep sweep) {
    return Sweep(sweep.to, sweep.from, sweep.radius, sweep.half_length, sweep.last_velocity,
                 sweep.first_velocity, sweep.end, sweep.start);
}

bool is_remote(uint kind) {
    return kind == BW_SHAPE_MESH || kind == BW_SHAPE_HOST;
}

bool is_solid(bw_gpu_piece piece) {
    return both(has(piece.flags, BW_PIECE_COLLIDES), piece.kind != BW_SHAPE_NONE);
}

// Offers a contact that the bullet has not dealt with yet. Returns whether it has started inside a
// target whose passage it may have forgotten.
bool offer_contact(Touch touch, uint kind, uint index, float last) {
    // Stops end a stretch, so what it has dealt with has only been pierced.
    bool is_new = precedes(record.last_fraction, EVENT_CONTACT, record.last_piece, touch.fraction,
                           kind, index);
    bool is_arriving = both(is(BW_IS_ARRIVING), index > record.last_piece);
    bool is_forgotten =
        all(bvec4(is(BW_IS_CROWDED), kind == EVENT_CONTACT, touch.fraction == 0.0, !is_arriving));
    // One that is squeezed between walls would never be done waiting.
    bool is_squeezed = all(bvec3(kind == EVENT_STOP, touch.fraction == 0.0, is_waiting()));
    // Of the shapes that it starts in, the deepest stops it.
    bool goes_by_depth = kind == EVENT_STOP && next.kind == EVENT_STOP && touch.fraction == 0.0 &&
                         next.touch.fraction == 0.0 &&
                         touch.surface.distance != next.touch.surface.distance;
    bool is_deeper = touch.surface.distance < next.touch.surface.distance;
    bool is_earlier = is_sooner(touch.fraction, kind, index);
    bool is_in_time = touch.fraction <= last;
    if (is_new && !is_squeezed && !is_forgotten && is_in_time &&
        (goes_by_depth ? is_deeper : is_earlier)) {
        next = Event(kind, index, touch, false);
    }
    return is_forgotten;
}

// Sweeps a target's ring and then its pieces: for contacts, or for the change `sensed` unless that
// is BW_NONE. Returns as offer_contact does.
bool probe_target(Sweep sweep, bw_gpu_piece target, uint index, uint sensed, float last) {
    bool is_contact = sensed == BW_NONE;
    bool stops = is_contact && has(target.groups, type.stopped_by);
    bool is_ring = is_contact && target.graze_radius > 0.0 && has(target.groups, type.hurts);
    uint key = key_of(index, target.generation);
    bool is_shunned = both(is(BW_IS_SHUNNING), is_recent(own_chooser(), key));
    float skin = skin_at(sweep.from);
    // As bw_sweep.lies.
    float solid_length = both(stops, is(BW_IS_LANDED)) ? 0.0 : sweep.half_length;
    float ring_length = sweep.half_length;
    Leniency leniency =
        Leniency(is(BW_IS_REBOUNDED) ? 4.0 * skin : 0.0,
                 stops && is(BW_IS_REBOUNDED) && solid_length > 0.0,
                 stops && is(BW_IS_LANDED) && !is(BW_IS_ROLLING) ? 3.0 * skin : 0.0);
    bool has_forgotten = false;
    while (index != BW_NONE) {
        bw_gpu_piece piece = piece_of(span, index);
        Body body = body_of(piece, index, target.track);
        bool is_inside = holds(record.passages, passage_key(piece, index, target));
        bool is_passed = is_contact && !stops && (is_shunned || is_inside);
        bool is_there = both(is_solid(piece), !is_passed);
        float first = is_ring                              ? first_graze(target, key)
                      : is_there && !is_remote(piece.kind) ? 0.0
                                                           : MISS;
        needs_answer = needs_answer || (is_there && is_remote(piece.kind));
        // A bullet leaves a ring where it would enter it backward.
        bool leaves = is_ring && !has(target.flags, BW_PIECE_GRAZES_ON_ENTRY);
        if (is_ring) {
            body.shape = ball(vec3(0), target.graze_radius);
        }
        sweep.half_length = is_ring ? ring_length : solid_length;
        Touch touch = sweep_body(body, leaves ? reversed(sweep) : sweep, first,
                                 is_contact && !is_ring ? leniency : STRICT);
        if (leaves) {
            touch.fraction =
                touch.fraction == 0.0 || touch.fraction > 1.0 ? MISS : 1.0 - touch.fraction;
        }
        bw_ticks moment = moment_of(record.clock, record.stop, touch.fraction);
        touch.fraction =
            mix(MISS, touch.fraction, both(stands(target, moment), stands(piece, moment)));
        if (is_ring) {
            offer(touch.fraction, EVENT_GRAZE, index);
        } else if (!is_contact) {
            offer(touch.fraction <= last ? touch.fraction : MISS, EVENT_NEAR, sensed);
        } else if (offer_contact(touch, stops ? EVENT_STOP : EVENT_CONTACT, index, last)) {
            has_forgotten = true;
        }
        index = is_ring ? index : piece.next;
        is_ring = false;
    }
    return has_forgotten;
}

// Searches the targets for each change that waits for one to come near, and then for contacts.
void probe_targets(Sweep own, float last) {
    bool has_forgotten = false;
    uint waiting = type.on_near & ~record.spent;
    for (bool senses = true; senses; waiting &= waiting - 1u) {
        senses = waiting != 0u;
        uint sensed = uint(findLSB(waiting));
        Sweep sweep = own;
        Side side = own_side();
        uint groups = is(BW_IS_STUCK) ? 0u : type.groups;
        if (senses) {
            bw_gpu_change change = load_change(type.changes + sensed * CHANGE_QUADS);
            sweep.radius = change.within;
            sweep.half_length = 0.0;
            groups = change.near_groups;
        }
        bool meets_shooter = senses && has(type.traits, BW_TYPE_RETURNS);
        for (Walk walk = begin_walk(span); goes_on(walk);) {
            // Only what lies between its latest contact and the soonest event so far can matter.
            Ray ray = ray_along(point_at(sweep, max(record.last_fraction, 0.0)),
                                point_at(sweep, min(next.touch.fraction, 1.0)),
                                sweep.radius + sweep.half_length);
            ray.reach += 4.0 * (skin_at(sweep.from) + skin_at(sweep.to));
            uint index = next_target(walk, ray, groups);
            if (index == BW_NONE) {
                break;
            }
            bw_gpu_piece target = piece_of(span, index);
            bool is_sought = either(is_foe(target, side),
                                    both(meets_shooter, target.generation == side.shooter));
            if (all(bvec3(is_sought, has(target.flags, BW_PIECE_COLLIDES),
                          crosses(ray, target.low, target.high))) &&
                probe_target(sweep, target, index, sensed, last)) {
                has_forgotten = true;
            }
        }
    }
    put(BW_IS_CROWDED, is(BW_IS_CROWDED) && (has_forgotten || record.passages.x != 0u));
}

// Offers the entries to fields that have a change, and the exits from those that it is in.
void probe_fields(Sweep sweep, float last) {
    for (uint address = span.fields; address < span.fields_end;) {
        bw_gpu_zone field = load_zone(address);
        bool is_inside = has(record.fields, field.bit);
        bool is_taken = field.bit != 0u && takes(field, address, type, record.identity.team);
        // It has left only once it is farther out than two reckonings of its path can differ.
        // It has entered as soon as it can feel the field.
        float margin = is_inside ? 2.0 * path_tolerance() + 16.0 * skin_at(sweep.from) +
                                       4.0 * length(here.velocity) / BW_TICKS_PER_SECOND
                                 : 8.0 * skin_at(sweep.from);
        vec3 from = to_local(pose_on(field.track, sweep.start), sweep.from);
        vec3 to = to_local(pose_on(field.track, sweep.end), sweep.to);
        bw_stay stay = bw_stay_in(field.kind == BW_SHAPE_SPHERE, field.a + margin, from, to - from);
        float entry = max(stay.enter, 0.0);
        bool meets = both(is_taken, entry < stay.leave);
        float exit = mix(0.0, stay.leave, meets && entry == 0.0);
        float fraction = is_inside ? exit : meets ? entry : MISS;
        offer(fraction <= last ? fraction : MISS, EVENT_FIELD, address);
        address += field.size;
    }
}

// As bw_cross_box, with the world's bounds: the fractions of entry and exit, and the side.
void cross_bounds(Sweep sweep, out float entry, out float exit, out uint side) {
    vec3 start = clamp(sweep.from, constants.bounds_min, constants.bounds_max);
    vec3 end = clamp(sweep.to, constants.bounds_min, constants.bounds_max);
    vec3 travel = sweep.to - sweep.from;
    vec3 outside = sign(sweep.from - start);
    vec3 beyond = sign(sweep.to - end);
    vec3 entries = mix((start - sweep.from) / travel, vec3(3), equal(outside, beyond));
    entries = mix(entries, vec3(0), equal(outside, vec3(0)));
    vec3 exits = mix((end - sweep.from) / travel, vec3(MISS), equal(beyond * travel, vec3(0)));
    entry = max(max(entries.x, entries.y), max(entries.z, 0.0));
    exit = MISS;
    side = 0u;
    for (uint axis = 0u; axis < 3u; axis++) {
        uint crossed = 2u * axis + uint(beyond[axis] > 0.0);
        side = exits[axis] < exit ? crossed : side;
        exit = min(exit, exits[axis]);
    }
    exit = entry <= exit ? max(exit, 0.0) : MISS;
}

void probe_bounds(Sweep sweep) {
    float entry;
    float exit;
    uint side;
    cross_bounds(sweep, entry, exit, side);
    bool is_edge = has(type.wrap | type.reflect, 1u << side) && record.edges < type.edges;
    bool is_culled = has(type.traits, BW_TYPE_CULLED);
    bullet.tag |= entry == 0.0 ? BW_TAG_ENTERED : 0u;
    if (entry > 0.0 && is_culled &&
        (!has(type.traits, BW_TYPE_ENTERS) || has(bullet.tag, BW_TAG_ENTERED))) {
        offer(0.0, EVENT_EXIT, side);
    } else if (is_edge || is_culled) {
        offer(exit, is_edge ? EVENT_EDGE : EVENT_EXIT, side);
    }
}

// Offers what the CPU has found, if that is in this stretch.
void probe_answer() {
    bw_gpu_answer answer = answers[record.answer];
    float fraction = fraction_of(record.clock, record.stop, record.cleared);
    bw_gpu_piece piece = piece_of(span, answer.piece);
    bool is_standing =
        both(stands(piece, record.cleared), stands(piece_of(span, piece.target), record.cleared));
    uint kind = !is_standing                         ? EVENT_GONE
                : answer.near != BW_NONE             ? EVENT_NEAR
                : has(piece.groups, type.stopped_by) ? EVENT_STOP
                                                     : EVENT_CONTACT;
    uint index = answer.near != BW_NONE ? answer.near : answer.piece;
    if (is_sooner(fraction, kind, index)) {
        bw_nearest surface = bw_nearest(answer.point, answer.normal, answer.distance);
        next = Event(kind, index,
                     Touch(fraction, surface, answer.offset,
                           answer.surface_velocity * seconds_between(span.start, span.end)),
                     true);
    }
}

// Sets `next`. What it touches after the fraction `last` does not count. False if the bullet needs
// an answer that has not come.
bool probe(Sweep sweep, float last) {
    needs_answer = false;
    close_passages(sweep);
    probe_targets(sweep, last);
    if (has(span.field_flags, BW_FIELDS_CHANGE)) {
        probe_fields(sweep, last);
    }
    if (constants.has_bounds != 0u) {
        probe_bounds(sweep);
    }
    if (both(record.answer != BW_NONE, !is_before(record.stop, record.cleared))) {
        probe_answer();
        return true;
    }
    return either(!needs_answer, !is_before(record.cleared, record.stop));
}
