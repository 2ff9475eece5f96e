// The broadphase: lists the few bullets to which something may happen in the step, or which are
// heading for a remote shape. It tests as bw_broadphase_filter does.

layout(local_size_x = BW_PAGE_SLOTS) in;

bool is_in_marked_cell(vec3 middle) {
    uvec3 cell = uvec3(ivec3(roundEven(clamp(middle * constants.inverse_cell, -4e6, 4e6))));
    uint bit = (cell.x & constants.mask_x) | (cell.y & constants.mask_y) << constants.shift_y |
               (cell.z & constants.mask_z) << constants.shift_z;
    return has(scene_words[bit / 32u], 1u << (bit % 32u));
}

bool is_near_outsize(vec3 from, vec3 to, float radius, uint groups) {
    vec3 low = min(from, to) - radius;
    vec3 high = max(from, to) + radius;
    bool is_near = false;
    for (uint i = 0u; i < constants.outsize_count; i++) {
        bw_gpu_outsize outsize = scene.outsizes[i];
        float a = dot(from, outsize.normal);
        float b = dot(to, outsize.normal);
        is_near = is_near || (has(outsize.groups, groups) && all(lessThanEqual(low, outsize.high)) &&
                              all(lessThanEqual(outsize.low, high)) &&
                              min(a, b) - radius <= outsize.slab_high &&
                              max(a, b) + radius >= outsize.slab_low);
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
           is_near_outsize(from, to, radius, groups);
}

bool is_in_step(bw_ticks moment) {
    return is_before(constants.start, moment) && !is_before(constants.end, moment);
}

bool is_busy(Bullet bullet) {
    if (has(bullet.tag, BW_TAG_HELD | BW_TAG_ANSWERED | BW_TAG_PASSING) ||
        !is_before(constants.end, add_ticks(birth_of(bullet), TYPE(bullet.tag).lifetime))) {
        return true;
    }
    if (is_in_tree(bullet) && (is_in_step(ARM(bullet).shown) || is_in_step(ARM(bullet).hidden) ||
                               !is_before(constants.end, ARM(bullet).freed))) {
        return true;
    }
    if (!is_active(bullet, constants.end)) {
        return false;
    }
    uint tag = bullet.tag;
    Place from = place_of(bullet, constants.step, constants.start);
    Place to = place_of(bullet, constants.step, constants.end);
    return is_culled(tag, to.position) || has(~tag, entry_flag(tag, from.position)) ||
           is_near_target(TYPE(tag).groups, from.position, to.position, TYPE(tag).radius * to.scale);
}

void main() {
    uint slot = page_slot();
    Bullet bullet = Bullet(slot, tags[slot], motions[slot]);
    if (group_index() < constants.count && has(bullet.tag, BW_TAG_ALIVE) && is_busy(bullet)) {
        uint item = atomicAdd(state.busy, 1u);
        busy_slots[item] = slot;
        if (item % BW_GROUP_SIZE == 0u) {
            uint group = item / BW_GROUP_SIZE;
            atomicMax(state.groups[0], min(group + 1u, BW_GROUP_ROW));
            atomicMax(state.groups[1], group / BW_GROUP_ROW + 1u);
        }
    }
}
