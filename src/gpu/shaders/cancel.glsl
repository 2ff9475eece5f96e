// Ends the bullets that a filter picks, as of the end of the last step.

layout(local_size_x = BW_PAGE_SLOTS) in;
layout(std430, binding = BW_BINDING_BATCH) readonly buffer Batch { bw_gpu_filter picker; };

bool is_picked(Bullet bullet, Place place, bw_ticks moment) {
    uint team = records[bullet.slot].identity.team;
    Shape region = Shape(picker.kind, picker.a, picker.b, picker.radius);
    vec3 local = to_local(Pose(picker.position, picker.rotation), place.position);
    return (picker.type == 0u || picker.type == TYPE(bullet.tag).generation) &&
           (picker.team == 0u || picker.team == team) &&
           (picker.except_team == 0u || picker.except_team != team) &&
           (picker.include_inactive != 0u || is_active(bullet, moment)) &&
           (region.kind == BW_SHAPE_NONE || surface_of(region, local, vec3(1, 0, 0)).gap <=
                                                TYPE(bullet.tag).radius * place.scale);
}

void main() {
    uint slot = page_slot();
    Bullet bullet = Bullet(slot, tags[slot], motions[slot]);
    if (group_index() >= constants.count || !has(bullet.tag, BW_TAG_ALIVE)) {
        return;
    }
    uint step = constants.step;
    bw_ticks moment = constants.end;
    hold_back(bullet, step, moment);
    Place place = place_of(bullet, step, moment);
    if (is_picked(bullet, place, moment)) {
        tags[slot] = bullet.tag & ~BW_TAG_ALIVE;
        motions[slot].position = place.position;
        post_notice(slot, BW_DEATH_CANCELLED, constants.step + 1u, 0.0);
    }
}
