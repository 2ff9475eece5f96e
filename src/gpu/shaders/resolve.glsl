// Takes each busy bullet, stretch by stretch, to the end of the latest step. One that needs an
// answer, or room for its hit, is held, and later goes through the steps that it has missed.

layout(local_size_x = BW_GROUP_SIZE) in;

// Bounds the time of one launch. A bullet that needs more is held.
#define MOST_STRETCHES 128

void load(uint slot) {
    bullet = Bullet(slot, tags[slot], motions[slot]);
    type = TYPE(bullet.tag);
    identity = records[slot].identity;
    progress = bw_gpu_progress(bw_ticks(0), -1.0lf, 0u, 0u, 0u, 1.0, uint[4](0u, 0u, 0u, 0u),
                               bw_ticks(0), 0u, 0u);
    memory = bw_gpu_memory(bullet.motion.position, 0u, bw_ticks(0), 0u, 0u);
    if (has(bullet.tag, BW_TAG_HAS_MEMORY)) {
        progress = records[slot].progress;
        memory = records[slot].memory;
    }
    passages = uvec4(progress.passages[0], progress.passages[1], progress.passages[2],
                     progress.passages[3]);
    if (!has(bullet.tag, BW_TAG_HELD)) {
        progress.step = constants.finished_step + 1u;
        begin_stretch(later(SPAN(constants.finished_step).end, start_of(bullet)));
        memory.contacts = 0u;
    }
}

void store(bool is_held) {
    // An answer lasts for one round. If its contact was not reached, it must be asked for again.
    if (has(bullet.tag, BW_TAG_ANSWERED)) {
        change_course();
    }
    if (is_held) {
        atomicAdd(state.tally.held, 1u);
        atomicMax(state.tally.lag, constants.step + 1u - progress.step);
    }
    progress.passages = uint[4](passages.x, passages.y, passages.z, passages.w);
    tags[bullet.slot] =
        (bullet.tag & ~BW_TAG_HELD) | BW_TAG_HAS_MEMORY | (is_held ? BW_TAG_HELD : 0u);
    motions[bullet.slot] = bullet.motion;
    records[bullet.slot].progress = progress;
    records[bullet.slot].memory = memory;
}

bw_ticks cut_at(bw_ticks stop, bw_ticks moment) {
    return is_before(progress.clock, moment) ? earlier(stop, moment) : stop;
}

// Where the bullet's stretch ends. src/gpu/answers.c cuts the same stretches.
bw_ticks end_of_stretch(bw_ticks expiry) {
    bw_ticks stop = earlier(step_end, expiry);
    if (is_in_tree(bullet)) {
        stop = cut_at(cut_at(stop, ARM(bullet).shown), ARM(bullet).hidden);
        stop = earlier(stop, ARM(bullet).freed);
        stop = earlier(stop, add_ticks(progress.clock, bw_ticks(BW_LONGEST_TREE_STRETCH, 0)));
    } else {
        stop = cut_at(cut_at(stop, anchor_of(bullet)), progress.apex);
    }
    return later(stop, progress.clock);
}

// The impact of a contact that was found here, or else of the one that the answer holds.
Impact impact_of(Sweep sweep, Contact contact, bw_ticks stop, bool is_answer) {
    Impact impact;
    Body body = body_of(base, contact.piece);
    impact.piece = contact.piece;
    impact.moment = moment_of(progress.clock, stop, contact.fraction);
    impact.center = point_at(sweep, contact.fraction);
    impact.radius = sweep.radius;
    impact.surface = surface_at(body, sweep, contact.fraction);
    impact.host_part = uvec2(0);
    if (is_answer) {
        bw_gpu_answer answer = answers[memory.answer];
        impact.surface = Surface(answer.point, answer.normal, answer.distance);
        impact.host_part = answer.host_part;
    }
    impact.surface_velocity =
        travel_of(body, impact.surface.point, when_at(sweep, contact.fraction)) /
        seconds_between(step_start, step_end);
    impact.velocity = place_of(bullet, progress.step, impact.moment).velocity;
    return impact;
}

// Deals with what falls due where a stretch ends with no contact.
void finish_stretch(bw_ticks stop, bw_ticks expiry, Place end) {
    begin_stretch(stop);
    if (!is_before(stop, expiry)) {
        die(BW_DEATH_LIFETIME, stop, end.position);
    } else if (is_in_tree(bullet) && !is_before(stop, ARM(bullet).freed)) {
        anchor(end.position, end.velocity, stop);
    } else if (stop == step_end && is_active(bullet, stop) && is_beyond_reach(end.position)) {
        die(BW_DEATH_BOUNDS, stop, end.position);
    } else if (stop == step_end) {
        progress.step++;
        memory.contacts = 0u;
    }
}

// The sweep of the bullet's stretch, which ends at `stop`.
Sweep sweep_to(bw_ticks stop, Place end) {
    vec3 from = place_of(bullet, progress.step, progress.clock).position;
    if (is_in_tree(bullet)) {
        progress.scale = end.scale;
    }
    if (progress.clock == later(step_start, identity.born) || !has(bullet.tag, BW_TAG_REANCHORED)) {
        memory.previous = from;
    }
    return Sweep(from, end.position, type.radius * progress.scale,
                 fraction_of(step_start, step_end, progress.clock),
                 fraction_of(step_start, step_end, stop), type.groups, identity.shooter,
                 identity.team);
}

// What the bullet meets next in its stretch.
struct Encounter {
    Contact contact;
    bool is_answer;
    bool is_unknown; // It needs an answer that has not come.
};

Encounter encounter_on(Sweep sweep, bw_ticks stop) {
    Encounter next = Encounter(Contact(MISS, BW_NONE), false, false);
    if (stop == progress.clock || !is_active(bullet, progress.clock)) {
        return next;
    }
    bullet.tag |= entry_flag(bullet.tag, sweep.from);
    bool asks;
    next.contact = probe(sweep, asks);
    if (has(bullet.tag, BW_TAG_ANSWERED) && memory.cleared == progress.clock) {
        Contact remote =
            Contact(float(answers[memory.answer].fraction), answers[memory.answer].piece);
        if (precedes(remote, next.contact)) {
            next = Encounter(remote, true, false);
        }
    } else {
        next.is_unknown = asks && is_before(memory.cleared, stop);
    }
    return next;
}

// Takes the bullet to its next contact, or to the end of its stretch. False if it must wait.
bool advance() {
    step_start = SPAN(progress.step).start;
    step_end = SPAN(progress.step).end;
    base = SPAN(progress.step).pieces;
    bw_ticks expiry = add_ticks(identity.born, type.lifetime);
    bw_ticks stop = end_of_stretch(expiry);
    Place end = place_of(bullet, progress.step, stop);
    Sweep sweep = sweep_to(stop, end);
    Encounter next = encounter_on(sweep, stop);
    float exit = is_active(bullet, progress.clock) ? exit_of(bullet.tag, sweep.from, sweep.to) : 2.0;
    bool touches = next.contact.piece != BW_NONE && next.contact.fraction <= exit;
    bool is_out_of_rounds = touches && memory.contacts == constants.max_rounds;
    if (next.is_unknown) {
        return false;
    }
    uint place = touches && !is_out_of_rounds ? reserve_hit() : 0u;
    if (place == BW_NONE) {
        return false;
    }
    float fraction = is_out_of_rounds ? max(float(progress.last_fraction), 0.0)
                                      : min(next.contact.fraction, 1.0);
    close_passages(point_at(sweep, fraction), sweep.radius, when_at(sweep, fraction));
    if (!touches && exit <= 1.0) {
        die(BW_DEATH_BOUNDS, moment_of(progress.clock, stop, exit), point_at(sweep, exit));
        return true;
    }
    if (!touches) {
        finish_stretch(stop, expiry, end);
        return true;
    }
    Impact impact = impact_of(sweep, Contact(fraction, next.contact.piece), stop, next.is_answer);
    if (is_out_of_rounds) {
        anchor(impact.center, impact.velocity, impact.moment);
        wait_until(step_end);
        begin_stretch(step_end);
        return true;
    }
    memory.contacts++;
    progress.last_fraction = next.is_answer ? answers[memory.answer].fraction : fraction;
    progress.last_piece = impact.piece;
    strike(impact, place, next.is_answer);
    return true;
}

bool is_unfinished() {
    return has(bullet.tag, BW_TAG_ALIVE) && progress.step <= constants.step;
}

void main() {
    uint slot = listed_slot(BW_LIST_BUSY);
    if (slot == BW_NONE) {
        return;
    }
    load(slot);
    bool goes_on = true;
    for (int i = 0; i < MOST_STRETCHES && goes_on && is_unfinished(); i++) {
        goes_on = advance();
    }
    store(is_unfinished());
}
