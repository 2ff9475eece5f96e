// Finds what is inside fields: the chords of a block, or one bullet.
#include "bullets/fields_wide.h"

void BW_KERNEL(bw_field_sort_chords)(const bw_field_item *field, const bw_transform *pose,
                                     const bw_columns ends[2], uint32_t count, float margin,
                                     uint32_t *inside, uint32_t *near) {
    const bw_quat q = pose->rotation;
    const wide_quat back = wide_quat_set((bw_quat){q.x, q.y, q.z, -q.w});
    const bool is_turned = bw_field_is_turned(field);
    for (uint32_t i = 0; i < count; i += BW_LANES) {
        const wide3 from = wide3_load(ends[0].x + i, ends[0].y + i, ends[0].z + i);
        const wide3 to = wide3_load(ends[1].x + i, ends[1].y + i, ends[1].z + i);
        const wide3 half = wide3_scale(wide3_sub(to, from), wide_set(0.5f));
        const wide3 offset = wide3_sub(wide3_add(from, half), wide3_set(pose->position));
        const wide distance =
            wide_field_distance(field, is_turned ? wide3_rotate(back, offset) : offset);
        const wide rounding = wide_add(wide3_largest(to), wide3_largest(offset));
        const wide reach =
            wide_add_scaled(wide_add(wide_sqrt(wide3_dot(half, half)), wide_set(margin)), rounding,
                            wide_set(4e-6f));
        const uint32_t deep = widei_signs(wide_less(distance, wide_negate(reach)));
        const uint32_t close = widei_signs(wide_less_equal(distance, reach)) & ~deep;
        inside[i / 32] = (i % 32 != 0 ? inside[i / 32] : 0) | deep << i % 32;
        near[i / 32] = (i % 32 != 0 ? near[i / 32] : 0) | close << i % 32;
    }
}

bw_felt BW_KERNEL(bw_forces_feel)(const bw_forces *forces, bw_motion motion, uint32_t team,
                                  float fraction) {
    const wide_swimmers w = {.position = wide3_set(motion.position),
                             .velocity = wide3_set(motion.velocity),
                             .fraction = wide_set(fraction),
                             .teams = widei_set(team)};
    const wide_surroundings s = wide_feel_all(forces, &w, wide_set(0.0f));
    float lanes[4][BW_LANES];
    wide3_store(lanes[0], lanes[1], lanes[2], s.acceleration);
    wide_store(lanes[3], s.pace);
    return (bw_felt){{lanes[0][0], lanes[1][0], lanes[2][0]}, lanes[3][0]};
}
