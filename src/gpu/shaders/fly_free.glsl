// Screens the free bullets that coast. A quiet step reads 36 bytes of each, and writes none.
#define WITH_TREES false
#include "screen.glsl"

void screen(Bullet bullet) {
    if (is_fading(bullet.tag) &&
        seconds_between(anchor_of(bullet), constants.end) >= type_of(bullet.tag).fade_out) {
        TAG(bullet.slot) = bullet.tag & BW_TAG_TYPE;
        post_notice(bullet.slot, BW_NOTICE_FADED, constants.step, 0.0);
    }
    if ((bullet.tag & (BW_TAG_ALIVE | BW_TAG_IN_TREE | BW_TAG_ON_ARC)) != BW_TAG_ALIVE) {
        return;
    }
    read_rest(bullet);
    bw_gpu_type type = type_of(bullet.tag);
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
    uvec2 pages = pages_of_group(BW_PAGE_RUN);
    Bullet coming = glance_in(pages.x, pages.y);
    for (uint page = pages.x; page < pages.y; page++) {
        Bullet bullet = coming;
        coming = glance_in(page + 1u, pages.y);
        screened_page = LAUNCH.first + page;
        screen(bullet);
    }
}
