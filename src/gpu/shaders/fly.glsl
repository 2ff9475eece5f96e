// The broadphase: lists the few bullets to which something may happen in the step, or which are
// heading for a remote shape. It tests as bw_broadphase_filter does.

layout(local_size_x = BW_PAGE_SLOTS) in;

bool is_in_marked_cell(vec3 middle) {
    uvec3 cell = uvec3(ivec3(roundEven(clamp(middle * constants.inverse_cell, -4e6, 4e6))));
    uint bit = (cell.x & constants.mask_x) | (cell.y & constants.mask_y) << constants.shift_y |
               (cell.z & constants.mask_z) << constants.shift_z;
    return has(scene_words[bit / 32u], 1u << (bit % 32u));
}

bool is_near_oversized(vec3 from, vec3 to, float radius, uint groups) {
    vec3 low = min(from, to) - radius;
    vec3 high = max(from, to) + radius;
    bool is_near = false;
    for (uint i = 0u; i < constants.oversized_count; i++) {
        bw_gpu_oversized oversized = scene.oversized[i];
        float a = dot(from, oversized.normal);
        float b = dot(to, oversized.normal);
        is_near = is_near || (has(oversized.groups, groups) && all(lessThanEqual(low, oversized.high)) &&
                              all(lessThanEqual(oversized.low, high)) &&
                              min(a, b) - radius <= oversized.slab_high &&
                              max(a, b) + radius >= oversized.slab_low);
    }
    return is_near;
}

bool is_near_target(uint groups, vec3 from, vec3 to, float radius) {
    if (has(groups, constants.remote_groups)) {
        vec3 ahead = (to - from) * constants.lookahead;
        to += ahead;
        radius += STRAY * length(ahead);
    }
    radius += 4.0 * skin_at(to);
    float reach = radius + 0.5 * largest(to - from);
    if (group_index() % constants.sample_stride == 0u) {
        state.tally.reaches[group_index() / constants.sample_stride] = reach;
    }
    return (has(groups, constants.grid_groups) &&
            (reach > constants.reach || is_in_marked_cell(0.5 * (from + to)))) ||
           is_near_oversized(from, to, radius, groups);
}

bool is_in_step(bw_ticks moment) {
    return is_before(constants.start, moment) && !is_before(constants.end, moment);
}

// The list that a bullet goes on, or BW_NONE.
uint list_for(Bullet bullet) {
    uint tag = bullet.tag;
    if (has(tag, BW_TAG_HELD | BW_TAG_ANSWERED | BW_TAG_PASSING)) {
        return BW_LIST_BUSY;
    }
    if (is_in_tree(bullet) && (is_in_step(ARM(bullet).shown) || is_in_step(ARM(bullet).hidden) ||
                               !is_before(constants.end, ARM(bullet).freed))) {
        return BW_LIST_BUSY;
    }
    uint list = has(TYPE(tag).groups, constants.remote_groups) ? BW_LIST_BUSY : BW_LIST_SUSPECTS;
    if (!is_before(constants.end, expiry_of(bullet))) {
        return list;
    }
    if (!is_active(bullet, constants.end)) {
        return BW_NONE;
    }
    Place from = place_of(bullet, constants.step, constants.start);
    Place to = place_of(bullet, constants.step, constants.end);
    if (is_beyond_reach(to.position) || exit_of(tag, from.position, to.position) <= 1.0 ||
        has(~tag, entry_flag(tag, from.position))) {
        return BW_LIST_BUSY;
    }
    float radius = TYPE(tag).radius * to.scale;
    return is_near_target(TYPE(tag).groups, from.position, to.position, radius) ? list : BW_NONE;
}

void main() {
    uint slot = page_slot();
    Bullet bullet = Bullet(slot, tags[slot], motions[slot]);
    if (group_index() >= constants.count || !has(bullet.tag, BW_TAG_ALIVE)) {
        return;
    }
    uint list = list_for(bullet);
    if (list != BW_NONE) {
        add_to_list(list, slot);
    }
}
