// Writes out the state of every slot of some pages.
#define WITH_TREES true
#include "motion.glsl"

layout(local_size_x = BW_PAGE_SLOTS) in;
BUFFER(BW_BINDING_EXCHANGE) writeonly buffer Report { bw_gpu_reading readings[]; };

void main() {
    Bullet bullet = glance_in(group_index(), LAUNCH.count);
    uint item = group_index() * BW_PAGE_SLOTS + gl_LocalInvocationID.x;
    if (group_index() >= LAUNCH.count) {
        return;
    }
    if (!has(bullet.tag, BW_TAG_ALIVE) || is_doomed(bullet.tag)) {
        readings[item].tag = 0u;
        return;
    }
    read_rest(bullet);
    bw_gpu_type type = type_of(bullet.tag);
    bw_gpu_record record = records[bullet.slot];
    uint step = constants.step;
    bw_ticks moment = constants.end;
    hold_back(bullet, step, moment);
    Place place = place_of(bullet, type, step, moment);
    record.identity.born = paced_birth(bullet, record.identity.born, moment);
    readings[item] =
        bw_gpu_reading(place.position, type.radius * place.scale, shown_velocity(place.velocity),
                       bullet.tag, place.rotation, record.identity, FIRST_SLOT + bullet.slot,
                       record.pierces, record.bounces, uint(is_active(bullet, moment)));
}
