// Lists as busy each suspect that comes near a target, and ends those others that expire. This
// spares most a read of their records, which lie far apart and are slow to reach.

layout(local_size_x = BW_GROUP_SIZE) in;

// As probe in flight.glsl, up to the bounding spheres.
bool nears_target(Sweep sweep) {
    Search search = begin_search(constants.step, sweep);
    bool is_near = false;
    while (!search.has_ended && !is_near) {
        uint target = next_target(search);
        uint index = SPAN(constants.step).pieces + target;
        is_near = target != BW_NONE && meets(sweep, index) && reaches_sphere(sweep, index);
    }
    return is_near;
}

// Takes a bullet through the latest step, unless it needs a closer look.
bool passes(Bullet bullet) {
    bw_ticks expiry = expiry_of(bullet);
    bw_ticks start = later(constants.start, start_of(bullet));
    bw_ticks stop = later(earlier(constants.end, expiry), start);
    Place end = place_of(bullet, constants.step, stop);
    vec3 from = place_of(bullet, constants.step, start).position;
    if (exit_of(bullet.tag, from, end.position) <= 1.0 ||
        nears_target(Sweep(from, end.position,
                           TYPE(bullet.tag).radius * end.scale,
                           fraction_of(constants.start, constants.end, start),
                           fraction_of(constants.start, constants.end, stop),
                           TYPE(bullet.tag).groups, 0u, 0u))) {
        return false;
    }
    if (!is_before(stop, expiry)) {
        tags[bullet.slot] = bullet.tag & ~BW_TAG_ALIVE;
        motions[bullet.slot].position = end.position;
        post_notice(bullet.slot, BW_DEATH_LIFETIME, constants.step,
                    seconds_between(constants.start, stop));
    }
    return true;
}

void main() {
    uint slot = listed_slot(BW_LIST_SUSPECTS);
    if (slot != BW_NONE && constants.finished_step != constants.step &&
        !passes(Bullet(slot, tags[slot], motions[slot]))) {
        add_to_list(BW_LIST_BUSY, slot);
    }
}
