// Screens the free bullets that coast. A quiet step reads 36 bytes of each, and writes none.
//
// Threads run in lockstep, so one that looked closely would hold up its neighbours. A group first
// sets aside the few that a glance cannot pass, and then screens those side by side.
#define WITH_TREES false
#include "screen.glsl"

#define KIND (BW_TAG_ALIVE | BW_TAG_IN_TREE | BW_TAG_ON_ARC)

// The slots that are set aside.
shared uint suspects[BW_PAGE_RUN * BW_PAGE_SLOTS];
shared uint suspect_count;

bool is_plain(Bullet bullet, bw_gpu_type type) {
    return !has(bullet.tag, BW_TAG_SCALED) && !has(type.traits, BW_TYPE_BENDS);
}

// Whether a bullet flies straight through the whole of the latest step, far from everything.
bool is_clear(Bullet bullet) {
    bw_gpu_type type = type_of(bullet.tag);
    vec3 position = bullet.motion.position;
    vec3 velocity = bullet.motion.velocity;
    float flown = seconds_between(anchor_of(bullet), constants.end);
    float before = flown - seconds_between(constants.start, constants.end);
    Reach reach = Reach(position + velocity * max(before, 0.0), position + velocity * flown, vec3(0),
                        type.sense);
    return is_plain(bullet, type) &&
           !may_be_near_target(searched(reach, type.sensed), type.sensed) &&
           !has(bullet.tag, BW_TAG_HELD | BW_TAG_WATCHED | BW_TAG_KILLED) && flown >= 0.0 &&
           is_before(constants.end, due_of(bullet, type, anchor_of(bullet))) &&
           !may_leave(bullet.tag, type, reach);
}

void screen(Bullet bullet) {
    if (is_fading(bullet.tag) &&
        seconds_between(anchor_of(bullet), constants.end) >= type_of(bullet.tag).fade_out) {
        TAG(bullet.slot) = bullet.tag & BW_TAG_TYPE;
        post_notice(bullet.slot, BW_NOTICE_FADED, constants.step, 0.0);
    }
    if ((bullet.tag & KIND) != BW_TAG_ALIVE) {
        return;
    }
    read_rest(bullet);
    bw_gpu_type type = type_of(bullet.tag);
    sampled = is_plain(bullet, type) ? BW_NONE : sampled; // Those gave theirs at the glance.
    bw_ticks due = due_of(bullet, type, anchor_of(bullet));
    bw_ticks start;
    bw_ticks stop;
    find_flight(anchor_of(bullet), due, start, stop);
    Place from = place_coasting(bullet, type, start);
    Place to = place_coasting(bullet, type, stop);
    vec3 margin = 0.25 * abs(to.velocity - from.velocity) * seconds_between(start, stop);
    bool is_busy = has(constants.field_flags, BW_FIELDS_PUSH) ||
                   meets_anything(bullet.tag, type, from, to, margin, has_new_step());
    dispatch(bullet, type, is_busy, due, stop, to.position);
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    uvec2 pages = pages_of_group(BW_PAGE_RUN);
    bool is_calm = !has_zones() && !has(constants.field_flags, BW_FIELDS_PUSH);
    if (thread == 0u) {
        suspect_count = 0u;
    }
    barrier();
    for (uint page = pages.x; page < pages.y; page++) {
        Bullet bullet = glance_at(slot_in(page));
        sample_from(page);
        if ((bullet.tag & KIND) == BW_TAG_ALIVE ? !(is_clear(bullet) && is_calm)
                                                : is_fading(bullet.tag)) {
            suspects[atomicAdd(suspect_count, 1u)] = bullet.slot;
        }
    }
    barrier();
    for (uint i = thread; i < suspect_count; i += BW_PAGE_SLOTS) {
        sample_from(pages.x + i / BW_PAGE_SLOTS);
        screen(glance_at(suspects[i]));
    }
}
