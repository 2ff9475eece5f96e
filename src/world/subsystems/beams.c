// The beams, as a subsystem.
#include "world/subsystems/subsystem.h"

static void save(bw_saver *saver) {
    bw_writer *const writer = &saver->writer;
    const bw_world *const world = saver->world;
    const bw_beams *const all = &world->beams;
    bw_pool_save(writer, &all->pool, all->pool.taken.count);
    for (uint32_t i = bw_beams_next(all, 0); i != BW_NONE; i = bw_beams_next(all, i + 1)) {
        const bw_handle id = bw_pool_id(&all->pool, i);
        bw_write(writer, &id, sizeof id);
        bw_write(writer, &all->items[i], sizeof(bw_beam));
    }
}

static bool is_track(const bw_track *track, bw_ticks now) {
    bool good = track->count < BW_MAX_BEAM_POINTS && (track->count > 0 || !track->is_over);
    for (uint32_t i = 0; good && i < track->count; i++) {
        const bw_ticks earliest = i > 0 ? track->moments[i - 1] + 1 : -BW_NEVER;
        good = bw_ticks_between(track->moments[i], earliest, now) &&
               bw_vec3_within(track->points[i], BW_MOST_POSITION);
    }
    return good;
}

static bool is_beam(const bw_beam *beam, bw_ticks now) {
    return bw_is_beam_def(&beam->def) && bw_ticks_between(beam->fired, 0, now) &&
           bw_ticks_between(beam->born, -BW_NEVER, beam->fired) && bw_is_mount(&beam->mount) &&
           bw_transform_within(&beam->muzzle, BW_MOST_POSITION) && beam->team <= BW_MAX_TEAM &&
           is_track(&beam->track, now) && bw_beam_is_curved(beam) == (beam->head.generation != 0);
}

static bool check(bw_checker *checker) {
    bw_reader *const reader = &checker->reader;
    uint32_t *const seen = checker->scratch->seen;
    bw_saved_pool pool;
    bool good = bw_read(reader, &pool, sizeof pool);
    bw_unsee(seen, checker->world->env.def.max_beams);
    for (uint32_t i = 0; good && i < pool.count; i++) {
        bw_handle id;
        bw_beam beam;
        good = bw_read(reader, &id, sizeof id) && bw_read(reader, &beam, sizeof beam) &&
               bw_expect(reader,
                         bw_see_id(seen, &checker->world->beams.pool, id) &&
                             is_beam(&beam, checker->now),
                         "a beam");
    }
    return good;
}

static void load(bw_reader *reader, bw_world *world) {
    const uint32_t count = bw_pool_load(reader, &world->beams.pool);
    for (uint32_t i = 0; i < count; i++) {
        bw_handle id;
        bw_reread(reader, &id, sizeof id);
        bw_pool_put(&world->beams.pool, id);
        bw_reread(reader, &world->beams.items[id.index], sizeof(bw_beam));
    }
}

static void hash_beams(bw_hash *hash, const bw_world *world) {
    const bw_beams *const beams = &world->beams;
    bw_hash_pair(hash, beams->pool.last_generation, beams->pool.taken.count);
    for (uint32_t i = bw_beams_next(beams, 0); i != BW_NONE; i = bw_beams_next(beams, i + 1)) {
        bw_hash_pair(hash, i, beams->pool.generations[i]);
        bw_hash_bytes(hash, &beams->items[i], sizeof(bw_beam));
    }
}

static void shift_beams(bw_world *world, bw_vec origin) {
    bw_beams *const beams = &world->beams;
    for (uint32_t i = bw_beams_next(beams, 0); i != BW_NONE; i = bw_beams_next(beams, i + 1)) {
        bw_track *const track = &beams->items[i].track;
        bw_mount_shift(&beams->items[i].mount, origin);
        for (uint32_t k = 0; k < track->count; k++) {
            bw_shift(&track->points[k], origin);
        }
    }
}

static void carve(bw_world *world, bw_arena *arena) {
    const bw_world_def *const def = &world->env.def;
    bw_beams_carve(&world->beams, arena, &world->env.axes.basis, def->max_beams, def->max_targets);
    world->beams.host = &world->host;
    world->bullets.head_listener = (bw_head_listener){bw_beams_lose_head, &world->beams};
}

const bw_subsystem bw_beams_subsystem = {.carve = carve,
                                         .hash = hash_beams,
                                         .shift = shift_beams,
                                         .save = save,
                                         .check = check,
                                         .load = load};
