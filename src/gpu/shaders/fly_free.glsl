// Screens the bullets that coast and that glance.glsl has not let pass, and frees those that
// have faded out.
#define WITH_TREES false
#include "screen.glsl"

layout(local_size_x = BW_GROUP_SIZE) in;

void main() {
    uint slot = listed_slot(BW_LIST_SUSPECTS);
    if (slot == BW_NONE) {
        return;
    }
    Bullet bullet = glance_at(slot);
    bw_gpu_type type = type_of(bullet.tag);
    if (is_fading(bullet.tag)) {
        TAG(slot) = bullet.tag & BW_TAG_TYPE;
        post_notice(slot, BW_NOTICE_FADED, constants.step, 0.0);
        return;
    }
    read_rest(bullet);
    bw_ticks due = due_of(bullet, type, anchor_of(bullet));
    bw_ticks start;
    bw_ticks stop;
    find_flight(anchor_of(bullet), due, start, stop);
    Place from = place_coasting(bullet, type, start);
    Place to = place_coasting(bullet, type, stop);
    Reach reach = coasting_reach(type, from, to, seconds_between(start, stop));
    bool is_busy = has(constants.field_flags, BW_FIELDS_PUSH) ||
                   meets_anything(bullet.tag, type, reach, has_new_step());
    dispatch(bullet, type, is_busy, due, stop, to.position);
}
