// Adds beams, and takes them through a step.
#include "world/beams.h"

#include "world/bullet.h"
#include "world/damage.h"

bool bw_beams_check_room(bw_world *world) {
    return bw_pool_check_room(&world->beams.pool, &world->errors, "max_beams", 1);
}

bw_mount bw_mount_for(const bw_world *world, const bw_fire_def *def, bw_ticks moment) {
    uint32_t carrier = def->attach_to.generation != 0 ? def->attach_to.index : BW_NONE;
    if (def->attach_part.generation != 0) {
        carrier = bw_part_piece(&world->targets, def->attach_part.index);
    }
    bw_mount mount = bw_mount_at(&world->targets, carrier, def->transform);
    mount.velocity = def->velocity;
    mount.since = moment - bw_ticks_from(def->age);
    return mount;
}

static bw_beam_id add(bw_beams *beams, const bw_beam *beam) {
    const uint32_t index = bw_pool_take(&beams->pool);
    beams->items[index] = *beam;
    beams->items[index].muzzle = bw_transform_at(0.0f, 0.0f, 0.0f);
    return bw_beam_id_of(beams, index);
}

bw_beam_id bw_beams_add_straight(bw_world *world, const bw_beam_def *beam, const bw_fire_def *def,
                                 bw_ticks moment) {
    const bw_beam straight = {.def = *beam,
                              .born = moment - bw_ticks_from(def->age),
                              .fired = moment,
                              .user_data = def->user_data,
                              .mount = bw_mount_for(world, def, moment),
                              .shooter = def->shooter.generation,
                              .team = def->team};
    return add(&world->beams, &straight);
}

static void track_head(const bw_world *world, bw_track *track, uint32_t row, bw_ticks moment) {
    const bw_vec3 position = bw_bullet_position(world, row, moment);
    if (bw_is_reachable(position)) {
        bw_track_add(track, moment, position);
    }
}

bw_beam_id bw_beams_add_curved(bw_world *world, const bw_beam_def *beam, uint32_t head,
                               bw_vec3 origin, bw_ticks moment, bw_ticks age) {
    bw_record *const record = &world->rows.records[head];
    bw_record_put(record, BW_HEADS_BEAM, true);
    bw_beam curved = {.def = *beam,
                      .born = moment - age,
                      .fired = moment,
                      .user_data = record->user_data,
                      .mount = bw_mount_at(&world->targets, BW_NONE, bw_transform_at(0, 0, 0)),
                      .head = record->id,
                      .shooter = record->shooter,
                      .team = record->team};
    bw_track_add(&curved.track, curved.born, origin);
    if (age > 0) {
        track_head(world, &curved.track, head, moment);
    }
    return add(&world->beams, &curved);
}

void bw_beams_follow_leaders(bw_world *world) {
    bw_beams *const beams = &world->beams;
    for (uint32_t i = bw_beams_next(beams, 0); i != BW_NONE; i = bw_beams_next(beams, i + 1)) {
        bw_beam *const beam = &beams->items[i];
        if (bw_emitters_have(&world->emitters, beam->leader)) {
            beam->mount = world->emitters.items[beam->leader.index].mount;
        }
    }
}

static void deal(bw_world *world, uint32_t index, const bw_burn *burn) {
    const bw_beam *const beam = &world->beams.items[index];
    const bw_contact contact = {.point = bw_vec_from(burn->point),
                                .normal = bw_vec_from(burn->normal),
                                .piece = burn->piece};
    bw_hit_event hit = bw_hit_at(world, &contact, bw_span_moment(world->step, burn->fraction));
    hit.beam = bw_beam_id_of(&world->beams, index);
    hit.user_data = beam->user_data;
    hit.damage = (float)((double)beam->def.damage * burn->share * bw_world_step_seconds(world));
    hit.outcome = BW_OUTCOME_BEAM;
    bw_hit_deal(world, burn->piece, &hit);
}

void bw_beams_burn(bw_world *world) {
    bw_beams *const beams = &world->beams;
    const bw_ticks now = world->step.end;
    bw_beams_follow_leaders(world);
    for (uint32_t i = bw_beams_next(beams, 0); i != BW_NONE; i = bw_beams_next(beams, i + 1)) {
        bw_beam *const beam = &beams->items[i];
        const uint32_t head =
            bw_beam_is_curved(beam) ? bw_rows_find(&world->rows, beam->head) : BW_NONE;
        if (head != BW_NONE) {
            track_head(world, &beam->track, head, now);
        }
        // All is measured before any is dealt, so a wall that breaks still shields for this step.
        const uint32_t count = bw_beam_sweep(beams, beam, &world->targets, world->step);
        for (uint32_t k = 0; k < count; k++) {
            deal(world, i, &beams->burns[k]);
        }
        bw_track_thin(&beam->track, now, beam->def.tail);
        bw_mount_settle(&beam->mount, &world->targets);
        if (bw_beam_burning(beam).end <= now) {
            bw_pool_release(&beams->pool, i);
        }
    }
}
