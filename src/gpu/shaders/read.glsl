// Writes out the state of every slot of some pages.

layout(local_size_x = BW_PAGE_SLOTS) in;
layout(std430, binding = BW_BINDING_BATCH) writeonly buffer Batch { bw_gpu_reading readings[]; };

void main() {
    uint slot = page_slot();
    uint item = group_index() * BW_PAGE_SLOTS + gl_LocalInvocationID.x;
    Bullet bullet = Bullet(slot, tags[slot], motions[slot]);
    if (group_index() >= constants.count) {
        return;
    }
    if (!has(bullet.tag, BW_TAG_ALIVE)) {
        readings[item].tag = 0u;
        return;
    }
    uint step = constants.step;
    bw_ticks moment = constants.end;
    hold_back(bullet, step, moment);
    Place place = place_of(bullet, step, moment);
    uvec2 contacts = uvec2(0);
    if (has(bullet.tag, BW_TAG_HAS_MEMORY)) {
        contacts = uvec2(records[slot].progress.pierces, records[slot].progress.bounces);
    }
    readings[item] = bw_gpu_reading(place.position, TYPE(bullet.tag).radius * place.scale,
                                    place.velocity, bullet.tag, place.rotation,
                                    records[slot].identity, slot, contacts.x, contacts.y,
                                    uint(is_active(bullet, moment)));
}
