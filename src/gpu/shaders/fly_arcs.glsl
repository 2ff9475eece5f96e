// Screens the bullets that fly arcs, and takes those to which nothing happens through the step.
#define WITH_TREES false
#define AT_ANY_PACE 0
#include "screen.glsl"
#include "steering.glsl"

layout(local_size_x = BW_PAGE_SLOTS) in;

#define MOST_ARCS 32u

Chooser chooser_of(uint slot, bw_gpu_type type) {
    Chooser chooser = Chooser(Side(0u, 0u), uvec4(0), uvec4(0));
    if (type.homing_groups != 0u || has(type.traits, BW_TYPE_RETURNS) ||
        has(constants.field_flags, BW_FIELDS_PUSH)) {
        chooser = Chooser(Side(records[slot].identity.shooter, records[slot].identity.team),
                          records[slot].recent, records[slot].older);
    }
    return chooser;
}

void main() {
    sample_from(group_index());
    Bullet bullet = glance_in(group_index(), LAUNCH.count);
    bw_gpu_status status = read_status(bullet.slot);
    bullet.arc = read_arc(bullet.slot);
    if (!has(bullet.tag, BW_TAG_ALIVE) || !has(bullet.tag, BW_TAG_ON_ARC)) {
        return;
    }
    uint old_tag = bullet.tag;
    bw_gpu_type type = type_of(bullet.tag);
    bw_gpu_span span = span_of(constants.step);
    Chooser chooser = chooser_of(bullet.slot, type);
    vec4 easing = has(old_tag, BW_TAG_EASING)
                      ? uintBitsToFloat(COLUMN(BW_COLUMN_EASING, bullet.slot))
                      : vec4(0);
    bullet.scale = has(old_tag, BW_TAG_SCALED) ? records[bullet.slot].scale : 1.0;
    // Answers about its course last only for as long as its goal does.
    bool is_followed = has(type.sensed, constants.remote_groups);
    bool returns = has(type.traits, BW_TYPE_RETURNS) && chooser.side.shooter != 0u;
    uint mark = is_followed || returns ? records[bullet.slot].mark : BW_NONE;

    bw_ticks start;
    bw_ticks stop;
    find_flight(anchor_of(bullet), status.due, start, stop);
    Place from = place_on_arc(bullet, start);
    vec3 slowest = min(bullet.motion.velocity, bullet.arc.velocity);
    vec3 fastest = max(bullet.motion.velocity, bullet.arc.velocity);
    bool is_busy = is_watched(old_tag) || has(constants.field_flags, BW_FIELDS_RESTART) ||
                   (returns && !is_homeward(span, chooser.side.shooter, mark, stop));
    bw_gpu_status aim = returns ? bw_gpu_status(status.due, mark, chooser.side.shooter) : status;
    uint arcs = 0u;
    for (; !is_busy && is_before(arc_end_of(bullet), stop); arcs++) {
        is_busy = arcs == MOST_ARCS || !needs_arcs(bullet.tag, type, span.field_flags);
        finish_arc(bullet);
        uint goal = plan_arc(bullet, easing, span, type, aim, chooser, BW_GPU_ENDLESS);
        is_busy = is_busy || bullet.arc.pace != 1.0 || (is_followed && goal != mark);
        slowest = min(slowest, bullet.arc.velocity);
        fastest = max(fastest, bullet.arc.velocity);
    }
    Place to = place_on_arc(bullet, stop);
    Reach reach =
        reach_of(type, from, to, 0.5 * (fastest - slowest) * seconds_between(start, stop));
    is_busy = is_busy || meets_anything(old_tag, type, reach, has_new_step());
    uint new_tag = bullet.tag & ~BW_TAG_HAS_PREVIOUS;
    bullet.tag = old_tag;
    if (dispatch(bullet, type, is_busy, status.due, stop, to.position) && arcs > 0u) {
        write_motion(bullet.slot, bullet.motion);
        write_arc(bullet.slot, bullet.arc);
        if (has(old_tag, BW_TAG_EASING)) {
            COLUMN(BW_COLUMN_EASING, bullet.slot) = floatBitsToUint(easing);
        }
        if (new_tag != old_tag) {
            TAG(bullet.slot) = new_tag;
        }
    }
}
