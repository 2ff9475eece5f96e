// Lists the candidates of one rank. The lowest rank goes first, in case the report is too small.

layout(local_size_x = BW_GROUP_SIZE) in;
layout(std430, binding = BW_BINDING_REPORT) writeonly buffer Report {
    bw_gpu_summary summary;
    bw_gpu_candidate candidates[];
};

// Held bullets with no answer on its way come first, and of those the half that lag the most.
uint rank_of(uint slot, uint tag) {
    uint asked = records[slot].memory.asked;
    if (asked == constants.round) {
        return BW_NONE;
    }
    if (!has(tag, BW_TAG_HELD) || asked > constants.answered_round) {
        return 2u;
    }
    return 2u * (constants.step + 1u - records[slot].progress.step) > state.tally.lag ? 0u : 1u;
}

// Whether a bullet may be near a remote shape before an answer to the next report could arrive.
bool is_heading_for_remote(Bullet bullet) {
    Place now = place_of(bullet, constants.step, constants.end);
    vec3 ahead =
        now.velocity * (constants.lookahead * seconds_between(constants.start, constants.end));
    Sweep sweep = Sweep(now.position, now.position + ahead,
                        TYPE(bullet.tag).radius * now.scale + STRAY * length(ahead), 1.0, 1.0,
                        TYPE(bullet.tag).groups, records[bullet.slot].identity.shooter,
                        records[bullet.slot].identity.team);
    uint base = SPAN(constants.step).pieces;
    Search search = begin_search(constants.step, sweep);
    bool is_near = false;
    while (!search.has_ended && !is_near) {
        uint target = next_target(search);
        is_near = target != BW_NONE && pieces[base + target].is_remote != 0u &&
                  meets(sweep, base + target);
    }
    return is_near;
}

void main() {
    uint slot = listed_slot(BW_LIST_BUSY);
    if (slot == BW_NONE) {
        return;
    }
    Bullet bullet = Bullet(slot, tags[slot], motions[slot]);
    if (!has(bullet.tag, BW_TAG_ALIVE) || rank_of(slot, bullet.tag) != constants.rank ||
        !(has(bullet.tag, BW_TAG_HELD) || is_heading_for_remote(bullet))) {
        return;
    }
    uint place = atomicAdd(state.tally.candidates, 1u);
    if (place < constants.max_candidates) {
        records[slot].memory.asked = constants.round;
        candidates[place] = bw_gpu_candidate(bullet.motion, records[slot].identity,
                                             records[slot].progress, slot, bullet.tag,
                                             uint[2](0u, 0u));
    }
}
