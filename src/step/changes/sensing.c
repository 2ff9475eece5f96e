// Finds the targets that come near a bullet, and the fields that it enters and leaves.
#include "collision/probe.h"
#include "step/changes/triggers.h"
#include "step/course.h"

#define MOST_CHORDS 128.0
/// A bullet may feel a field from this many skins outside it; see wide_feel_field.
#define FIELD_SKINS 8.0

static bw_target_filter near_filter(const bw_bullets *bullets, uint32_t row,
                                    const bw_change *change) {
    bw_target_filter filter = bw_bullet_filter(bullets, row, change->groups);
    filter.meets_shooter = bw_bullet_type(bullets, row)->def.steering.homes_on_shooter != 0;
    return filter;
}

static double from_first(const void *flight, uint32_t piece) {
    (void)piece;
    return ((const bw_flight *)flight)->first;
}

static double find_near(const bw_bullets *bullets, const bw_targets *targets,
                        const bw_flight *flight, uint32_t row, const bw_change *change) {
    const bw_probe probe = {.sweep = {.from = flight->sweep.from,
                                      .to = flight->sweep.to,
                                      .radius = (double)change->within,
                                      .start = flight->sweep.start,
                                      .end = flight->sweep.end,
                                      .filter = near_filter(bullets, row, change)},
                            .earliest = from_first,
                            .context = flight};
    return bw_probe_next(targets, &probe, NULL).fraction;
}

/// When a sweep's centre is within `margin` of a field, as fractions of a part of the sweep.
static bw_crossing cross_field(const bw_field_item *field, const bw_sweep *sweep,
                               const double part[2], double margin) {
    bw_vec ends[2];
    for (size_t i = 0; i < 2; i++) {
        const bw_pose pose =
            bw_pose_between(&field->from, &field->to, bw_sweep_when(sweep, part[i]));
        const bw_vec center = part[i] < 1.0 ? bw_lerp(sweep->from, sweep->to, part[i]) : sweep->to;
        ends[i] = field->kind == BW_SHAPE_SPHERE ? bw_sub(center, pose.position)
                                                 : bw_to_local(&pose, center);
    }
    if (field->kind != BW_SHAPE_SPHERE) {
        const bw_vec half = bw_add(bw_vec_from(field->half), bw_vec_of(margin, margin, margin));
        return bw_cross_box(bw_scale(half, -1.0), half, ends[0], ends[1]);
    }
    bw_crossing crossing = {BW_MISS, BW_MISS, 0};
    double enter = 0.0;
    double leave = 0.0;
    if (bw_cross_sphere(ends[0], bw_sub(ends[1], ends[0]), (double)field->half.x + margin, &enter,
                        &leave) &&
        enter <= 1.0 && leave >= 0.0) {
        crossing = (bw_crossing){bw_max(enter, 0.0), leave <= 1.0 ? leave : BW_MISS, 0};
    }
    return crossing;
}

/// The fraction at which a bullet enters a field, or leaves it if it `is_inside`; or BW_MISS.
static double find_field(const bw_field_item *field, const bw_flight *flight, bool is_inside) {
    const bw_sweep *const sweep = &flight->sweep;
    const bw_vec origin = bw_vec_from(field->from.position);
    const double travel = bw_length(bw_sub(sweep->to, sweep->from)) +
                          bw_length(bw_sub(bw_vec_from(field->to.position), origin));
    // In the frame of a box that turns, the sweep is a curve, and is cut into chords.
    const double angle = bw_field_turn(field) * (sweep->end - sweep->start);
    const double distance = angle > 0.0 ? bw_length(bw_sub(sweep->from, origin)) + travel : 0.0;
    const double tolerance = bw_path_tolerance(sweep->radius);
    const double stray = bw_stray(travel, distance, angle);
    const uint32_t chords = (uint32_t)bw_clamp(ceil(sqrt(stray / tolerance)), 1.0, MOST_CHORDS);
    // It has left only once it is farther out than two reckonings of its path can differ.
    const double ticks = bw_max((double)(flight->segment.end - flight->segment.start), 1.0);
    const double margin = 2.0 * tolerance + 16.0 * bw_skin(sweep->from) +
                          4.0 * (travel + distance * angle) / ticks + stray / (chords * chords);
    // It has entered as soon as it can feel the field, which may stop its time there and then.
    const double early = FIELD_SKINS * bw_skin(sweep->from);
    for (uint32_t i = bw_min_u32((uint32_t)(flight->first * chords), chords - 1); i < chords; i++) {
        const double part[] = {(double)i / chords, (double)(i + 1) / chords};
        const double first = bw_max(flight->first * chords - i, 0.0);
        const bw_crossing crossing = cross_field(field, sweep, part, is_inside ? margin : early);
        const double found = is_inside ? (crossing.entry > first ? first : crossing.exit)
                             : crossing.exit >= first ? crossing.entry
                                                      : BW_MISS;
        if (found <= 1.0) {
            return bw_max((i + found) / chords, flight->first);
        }
    }
    return BW_MISS;
}

static bool takes(const bw_field_item *field, const bw_bullets *bullets, uint32_t row) {
    return bw_field_takes_team(field, bullets->rows.records[row].team) &&
           bw_field_takes_type(field, bw_bullet_type_id_of(bullets, row));
}

bw_trigger_found bw_triggers_find(const bw_bullets *bullets, const bw_targets *targets,
                                  const bw_flight *flight, uint32_t row) {
    const bw_type *const type = bw_bullet_type(bullets, row);
    const bw_cold *const cold = bw_row_get_cold(&bullets->rows, row);
    const bw_fields *const fields = &bullets->fields;
    bw_trigger_found found = {BW_MISS, BW_FLIGHT_SEGMENT_END, 0};
    for (uint32_t bits = type->triggered[BW_TRIGGER_NEAR] & ~cold->spent; bits != 0;
         bits &= bits - 1) {
        const double fraction =
            find_near(bullets, targets, flight, row, &type->changes[bw_lowest_bit(bits)]);
        if (fraction < found.fraction) {
            found = (bw_trigger_found){fraction, BW_FLIGHT_NEAR, bw_lowest_bit(bits)};
        }
    }
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        const bw_field_item *const field = &fields->items[i];
        const bool is_inside = (cold->fields & field->bit) != 0;
        const double fraction = field->bit != 0 && takes(field, bullets, row)
                                    ? find_field(field, flight, is_inside)
                                : is_inside ? flight->first
                                            : BW_MISS;
        if (fraction < found.fraction) {
            found = (bw_trigger_found){fraction, BW_FLIGHT_FIELD, i};
        }
    }
    return found;
}

static void screen_near(bw_block_pass *pass, bw_chords chords, const uint32_t *mask,
                        uint32_t index) {
    const bw_bullets *const bullets = pass->bullets;
    const bw_change *const change = &pass->type->changes[index];
    bw_nearby nearby;
    nearby.finds.count = 0;
    chords.radius = change->within + pass->sag;
    BW_KERNEL_FOR(bullets->env->simd, bw_broadphase_filter)
    (pass->in.broadphase, pass->in.targets, &chords, change->groups, mask, &nearby);
    for (uint32_t i = 0; i < nearby.finds.count; i++) {
        const uint32_t lanes = nearby.finds.lanes[i];
        bw_nearby_add(&nearby, bw_find_box(&nearby.finds, i),
                      (lanes & (lanes - 1)) == 0 ? bw_find_place(&nearby.finds, i, lanes)
                                                 : BW_NONE);
    }
    for (uint32_t i = bw_pass_next(pass, nearby.rows, 0); i < pass->count;
         i = bw_pass_next(pass, nearby.rows, i + 1)) {
        const uint32_t row = pass->block * BW_GRANULE + i;
        if ((bw_row_get_cold(&bullets->rows, row)->spent >> index & 1u) != 0) {
            continue;
        }
        bw_probe probe = bw_pass_probe(pass, &chords, i);
        probe.sweep.radius = (double)change->within;
        probe.sweep.filter = near_filter(bullets, row, change);
        if (!bw_pass_is_plain(pass, &chords, i) ||
            bw_probe_is_eventful(pass->in.targets, &probe,
                                 (double)pass->sag + 8.0 * bw_skin(probe.sweep.to),
                                 nearby.only[i])) {
            bw_bit_set(pass->touching, i);
        }
    }
}

/// Adds a field's bit to `within` for the rows that stay deep inside it.
static void screen_field(bw_block_pass *pass, const bw_chords *chords, const uint32_t *mask,
                         const bw_field_item *field, uint32_t *any, uint32_t *within) {
    const bw_env *const env = pass->bullets->env;
    const bw_columns ends[] = {chords->from, chords->to};
    const double travel =
        bw_length(bw_sub(bw_vec_from(field->to.position), bw_vec_from(field->from.position)));
    const float margin = pass->sag + (float)(travel + bw_field_swing(field) + 1e-5);
    uint32_t inside[BW_BLOCK_WORDS] = {0};
    uint32_t near[BW_BLOCK_WORDS] = {0};
    BW_KERNEL_FOR(env->simd, bw_field_sort_chords)
    (field, &field->to, ends, pass->count, margin, inside, near);
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        for (uint32_t bits = (inside[word] | near[word]) & mask[word]; bits != 0;
             bits &= bits - 1) {
            const uint32_t i = word * 32 + bw_lowest_bit(bits);
            if (!bw_field_takes_team(
                    field, pass->bullets->rows.records[pass->block * BW_GRANULE + i].team)) {
                continue;
            }
            if (bw_bit(near, i)) {
                bw_bit_set(pass->touching, i);
            } else {
                within[i] |= field->bit;
                bw_bit_set(any, i);
            }
        }
    }
}

static void screen_fields(bw_block_pass *pass, const bw_chords *chords, const uint32_t *mask) {
    const bw_rows *const rows = &pass->bullets->rows;
    const bw_fields *const fields = &pass->bullets->fields;
    const bw_bullet_type_id type = bw_list_type_id(rows, rows->blocks[pass->block].list);
    uint32_t any[BW_BLOCK_WORDS] = {0};
    uint32_t within[BW_BLOCK_ROWS] = {0};
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        if (fields->items[i].bit != 0 && bw_field_takes_type(&fields->items[i], type)) {
            screen_field(pass, chords, mask, &fields->items[i], any, within);
        }
    }
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        const uint32_t known = rows->masks[BW_IN_FIELD][pass->block + word] & mask[word];
        pass->touching[word] |= known ^ any[word];
        for (uint32_t bits = known & any[word]; bits != 0; bits &= bits - 1) {
            const uint32_t i = word * 32 + bw_lowest_bit(bits);
            if (within[i] != rows->cold[pass->block * BW_GRANULE + i].fields) {
                bw_bit_set(pass->touching, i);
            }
        }
    }
}

void bw_triggers_screen(bw_block_pass *pass, const bw_chords *chords, const uint32_t *mask) {
    for (uint32_t bits = pass->type->triggered[BW_TRIGGER_NEAR]; bits != 0; bits &= bits - 1) {
        screen_near(pass, *chords, mask, bw_lowest_bit(bits));
    }
    if (pass->in.field_bits != 0) {
        screen_fields(pass, chords, mask);
    }
}
