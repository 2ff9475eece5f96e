// The beams, as a subsystem.
#include "world/subsystems/subsystem.h"

#define IN_DEF(member) def.member

static const bw_member beam_members[] = {
    BW_BEAM_DEF_MEMBERS(bw_beam, IN_DEF),
    BW_MOUNT_MEMBERS(bw_beam),
    BW_SAVED(bw_beam, born),
    BW_SAVED(bw_beam, fired),
    BW_SAVED(bw_beam, user_data),
    BW_SAVED(bw_beam, muzzle),
    BW_SAVED(bw_beam, leader),
    BW_SAVED(bw_beam, head),
    BW_SAVED(bw_beam, shooter),
    BW_SAVED(bw_beam, team, .high = BW_MAX_TEAM),
    BW_SAVED(bw_beam, track.moments),
    BW_SAVED(bw_beam, track.points, BW_WITHIN(BW_MOST_POSITION)),
    BW_SAVED(bw_beam, track.count, .high = BW_MAX_BEAM_POINTS - 1),
    BW_SAVED(bw_beam, track.is_over),
    BW_ROUTE_MEMBERS(bw_beam),
    BW_SAVED(bw_beam, rings.due),
    BW_SAVED(bw_beam, rings.targets),
    BW_SAVED(bw_beam, rings.generations),
};
static const bw_table beam_table = BW_TABLE("a beam", bw_beam, beam_members);

static void save(bw_saver *saver) {
    bw_items_save(saver, &saver->world->beams.pool, &beam_table, saver->world->beams.items);
}

static bool is_track(const bw_track *track, bw_ticks now) {
    bool good = track->count > 0 || !track->is_over;
    for (uint32_t i = 0; good && i < track->count; i++) {
        good =
            bw_ticks_between(track->moments[i], i > 0 ? track->moments[i - 1] + 1 : -BW_NEVER, now);
    }
    return good;
}

static bool is_beam(const bw_loader *loader, const void *item) {
    const bw_beam *const beam = item;
    return bw_is_beam_def(&beam->def) && bw_ticks_between(beam->fired, 0, loader->now) &&
           beam->born <= beam->fired && is_track(&beam->track, loader->now) &&
           bw_beam_is_curved(beam) == (beam->head.generation != 0);
}

static bool check(bw_loader *loader) {
    bw_beam beam;
    return bw_items_check(loader, &loader->world->beams.pool, "max_beams", &beam_table, &beam,
                          is_beam);
}

static void load(bw_loader *loader) {
    bw_items_load(loader, &loader->world->beams.pool, &beam_table, loader->world->beams.items);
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
    bw_beams_carve(&world->beams, arena, &world->env.axes.basis, def->max_beams, def->max_targets,
                   def->max_parts);
    world->beams.host = &world->host;
    world->bullets.head_listener = (bw_head_listener){bw_beams_lose_head, &world->beams};
}

const bw_subsystem bw_beams_subsystem = {.name = "beams",
                                         .carve = carve,
                                         .shift = shift_beams,
                                         .save = save,
                                         .check = check,
                                         .load = load};
