// Finds and notes the touches, or the path, of the bullets that a forecast watches.
#include "step/forecast/observer.h"
#include "step/course.h"

/// The shape is touched this many skins early, so that a target in its place cannot stop the bullet
/// first.
#define EARLY_SKINS 8.0

void bw_observer_screen(const bw_observer *observer, bw_block_pass *pass, const bw_chords *chords,
                        const uint32_t *mask) {
    const bw_record *const records = pass->bullets->rows.records + (size_t)pass->block * BW_GRANULE;
    uint32_t near[BW_BLOCK_WORDS];
    BW_KERNEL_FOR(pass->bullets->env->simd, bw_chords_overlap)(&observer->box, chords, mask, near);
    for (uint32_t i = bw_pass_next(pass, near, 0); i < pass->count;
         i = bw_pass_next(pass, near, i + 1)) {
        if (bw_observer_wants(observer, records[i].id)) {
            bw_bit_set(pass->touching, i);
        }
    }
}

static bool find_contact(const bw_observer *observer, const bw_flight *flight,
                         bw_contact *contact) {
    bw_sweep sweep = flight->sweep;
    sweep.radius += EARLY_SKINS * bw_skin(sweep.from);
    sweep.has_rebounded = false;
    return bw_sweep_piece(&observer->alone, 0, &sweep, flight->first, contact);
}

double bw_observer_find(const bw_observer *observer, const bw_flight *flight) {
    bw_contact contact;
    return find_contact(observer, flight, &contact) ? contact.fraction : BW_MISS;
}

static void forget(bw_observer *observer, bw_bullet_id bullet) {
    bw_bit_clear(observer->wanted, bullet.index);
    observer->left--;
}

static void note_touch(bw_observer *observer, const bw_bullets *bullets, const bw_flight *flight) {
    const uint32_t row = bw_flight_row(bullets, flight);
    const bw_record *const record = &bullets->rows.records[row];
    bw_contact contact;
    if (observer->count < observer->capacity && find_contact(observer, flight, &contact)) {
        observer->touches[observer->count] = (bw_forecast_touch){
            .bullet = record->id,
            .type = bw_bullet_type_id_of(bullets, row),
            .user_data = record->user_data,
            .position = bw_vec3_from(bw_flight_center(flight, flight->fraction)),
            .velocity = bw_shown_velocity(bw_bullet_velocity(bullets, row, flight->moment)),
            .point = bw_vec3_from(contact.point),
            // A late bullet may first catch up through the past, which counts as now.
            .time = bw_observer_time(observer, bw_later(flight->moment, observer->start))};
    }
    observer->count++;
    forget(observer, record->id);
}

/// Whether a point only goes on as the one before it did. One that ends a wait does not.
static bool is_on_the_way(const bw_path_point *point, const bw_path_point *before,
                          const bw_path_point *next) {
    return point->target.generation == 0 && !point->jumped &&
           (bw_vec3_equal(point->velocity, before->velocity) ||
            (bw_vec3_equal(point->position, before->position) &&
             (point->time == before->time || bw_vec3_equal(point->position, next->position))));
}

void bw_observer_add_point(bw_observer *observer, const bw_path_point *point) {
    bw_path_point *const latest = observer->latest;
    if (observer->count < 2 || point->jumped || !is_on_the_way(&latest[0], &latest[1], point)) {
        latest[1] = latest[0];
        observer->count++;
    }
    latest[0] = *point;
    if (observer->count <= observer->capacity) {
        observer->points[observer->count - 1] = *point;
    }
}

/// The point at which a flight's event is about to happen.
static bw_path_point point_before(const bw_observer *observer, const bw_bullets *bullets,
                                  const bw_flight *flight) {
    return (bw_path_point){
        .position = bw_keep_finite_vec3(bw_vec3_from(bw_flight_center(flight, flight->fraction))),
        .velocity = bw_shown_velocity(
            bw_bullet_velocity(bullets, bw_flight_row(bullets, flight), flight->moment)),
        .time = bw_observer_time(observer, flight->moment)};
}

/// Adds that point once the event has been applied, and another if the bullet has jumped.
static void add_corner(bw_observer *observer, const bw_bullets *bullets, bw_bullet_id id,
                       const bw_flight *before, bw_path_point point) {
    const uint32_t row = bw_rows_find(&bullets->rows, id);
    if (row == BW_NONE || bw_row_is(&bullets->rows, row, BW_ENDING)) {
        bw_observer_add_point(observer, &point);
        forget(observer, id);
        return;
    }
    point.velocity = bw_shown_velocity(bw_bullet_velocity(bullets, row, before->moment));
    bw_observer_add_point(observer, &point);
    const bw_vec3 after = bw_bullet_position(bullets, row, before->moment);
    if (bw_largest(bw_sub(bw_vec_from(after), bw_vec_from(point.position))) >
        8.0 * bw_path_tolerance(before->sweep.radius) + 64.0 * bw_skin(before->sweep.from)) {
        bw_observer_add_point(observer, &(bw_path_point){.position = after,
                                                         .velocity = point.velocity,
                                                         .time = point.time,
                                                         .jumped = true});
    }
}

static bw_bullet_id id_of(const bw_bullets *bullets, const bw_flight *flight) {
    return bullets->rows.records[bw_flight_row(bullets, flight)].id;
}

bw_sequel bw_observer_apply(bw_observer *observer, bw_contact_pass *pass, bw_flight *flight,
                            bw_sequel (*apply)(bw_contact_pass *pass, bw_flight *flight)) {
    if (flight->event == BW_FLIGHT_TOUCH) {
        note_touch(observer, pass->bullets, flight);
        return BW_SEQUEL_SAME_COURSE;
    }
    const bw_bullet_id id = id_of(pass->bullets, flight);
    if (!observer->traces || !bw_observer_wants(observer, id) ||
        flight->event == BW_FLIGHT_CONTACT) {
        return apply(pass, flight);
    }
    const bw_flight before = *flight;
    const bw_path_point point = point_before(observer, pass->bullets, flight);
    const bw_sequel sequel = apply(pass, flight);
    add_corner(observer, pass->bullets, id, &before, point);
    return sequel;
}

bw_sequel bw_observer_hit(bw_observer *observer, bw_contact_pass *pass, const bw_flight *flight,
                          bw_sequel (*hit)(bw_contact_pass *pass, const bw_flight *flight)) {
    const bw_bullet_id id = id_of(pass->bullets, flight);
    if (!observer->traces || !bw_observer_wants(observer, id)) {
        return hit(pass, flight);
    }
    const uint64_t hits = pass->stats->contacts;
    bw_path_point point = point_before(observer, pass->bullets, flight);
    const bw_sequel sequel = hit(pass, flight);
    if (pass->stats->contacts != hits) {
        point.target = bw_piece_target_id(pass->targets, flight->contact.piece);
        point.part = bw_piece_part_id(pass->targets, flight->contact.piece);
        point.normal = bw_vec3_from(flight->contact.normal);
    }
    add_corner(observer, pass->bullets, id, flight, point);
    return sequel;
}
