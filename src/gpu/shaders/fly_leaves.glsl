// Screens the bullets that trees hold.
#define WITH_TREES true
#include "screen.glsl"

layout(local_size_x = BW_PAGE_SLOTS) in;

// In a longer step, the ends of a path say too little of how it bends.
#define LONGEST_SCREENED 0.035

bool is_in_step(bw_ticks moment) {
    return is_before(constants.start, moment) && !is_before(constants.end, moment);
}

void main() {
    sample_from(group_index());
    Bullet bullet = glance_in(group_index(), LAUNCH.count);
    if (!has(bullet.tag, BW_TAG_ALIVE) || !is_in_tree(bullet)) {
        return;
    }
    bw_gpu_type type = type_of(bullet.tag);
    bw_gpu_arm arm = arm_of(bullet.motion);
    bw_ticks due = due_of(bullet, type, arm.born);
    bw_ticks start;
    bw_ticks stop;
    find_flight(arm.fired, due, start, stop);
    Place from;
    Place to;
    place_ends(bullet, type, constants.step, start, stop, from, to);
    float seconds = seconds_between(start, stop);
    bool sweeps = has_new_step() && is_shown(arm, start);
    Reach reach = reach_of(type, from, to, 0.5 * deviation_of(from, to, seconds));
    bool is_busy =
        (has_new_step() && (is_in_step(arm.shown) || is_in_step(arm.hidden) ||
                            !is_before(constants.end, arm.freed))) ||
        (sweeps && seconds > LONGEST_SCREENED) ||
        meets_anything(bullet.tag, type, reach, sweeps);
    dispatch(bullet, type, is_busy, due, stop, to.position);
}
