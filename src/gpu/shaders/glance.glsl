// Lets pass the bullets that coast through the latest step far from everything, and lists the rest
// for fly_free. It reads 36 bytes of a plain bullet, and writes none.
//
// A closer look here would hold up a thread's neighbours, and take registers from all threads.
#define WITH_TREES false
#include "screen.glsl"

layout(local_size_x = BW_PAGE_SLOTS) in;

// A group gathers its suspects first, so that it adds to the list only once.
shared uint suspects[BW_PAGE_RUN * BW_PAGE_SLOTS];
shared uint suspect_count, first_place;

bool is_suspect(Bullet bullet, float step_seconds) {
    bw_gpu_type type = type_of(bullet.tag);
    float flown = seconds_between(anchor_of(bullet), constants.end);
    if (!coasts(bullet.tag)) {
        return is_fading(bullet.tag) && flown >= type.fade_out;
    }
    if (has(bullet.tag, BW_TAG_SCALED)) {
        bullet.scale = records[bullet.slot].scale;
    }
    Reach reach = coasting_reach(type, coast(bullet, type, max(flown - step_seconds, 0.0)),
                                 coast(bullet, type, max(flown, 0.0)), step_seconds);
    bool is_near = may_be_near_target(searched(reach, type.sensed), type.sensed);
    bool is_due = !is_before(constants.end, due_of(bullet, type, anchor_of(bullet)));
    bool leaves = may_leave(bullet.tag, type, reach);
    bool is_stirred = has_zones() || has(constants.field_flags, BW_FIELDS_PUSH);
    return is_near || is_due || leaves || is_stirred ||
           has(bullet.tag, BW_TAG_HELD | BW_TAG_WATCHED | BW_TAG_KILLED);
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    uvec2 pages = pages_of_group(BW_PAGE_RUN);
    float step_seconds = seconds_between(constants.start, constants.end);
    if (thread == 0u) {
        suspect_count = 0u;
    }
    barrier();
    for (uint page = pages.x; page < pages.y; page++) {
        Bullet bullet = glance_at(slot_in(page));
        sample_from(page);
        if (is_suspect(bullet, step_seconds)) {
            suspects[atomicAdd(suspect_count, 1u)] = bullet.slot;
        }
    }
    barrier();
    if (thread == 0u && suspect_count > 0u) {
        first_place = lengthen(BW_LIST_SUSPECTS, suspect_count);
    }
    barrier();
    for (uint i = thread; i < suspect_count; i += BW_PAGE_SLOTS) {
        LISTED(BW_LIST_SUSPECTS, first_place + i) = suspects[i];
    }
}
