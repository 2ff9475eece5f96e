// A world's methods for snapshots and saves. Each holds the simulation, and what ties each node to
// it.
#include "emitter.h"
#include "field.h"
#include "methods.h"
#include "world_state.h"

static const char *const role_keys[ROLE_COUNT] = {"targets", "fields", "emitters"};

/// Paths, unlike instance ids, mean the same in another run of the game.
static gd_value path_of(const member *node) {
    return gd_as(GD_CALL(gd_self(node->world), "get_path_to", gd_self(node)), GD(STRING));
}

static gd_value snapshot_runner(bw_bulletml_runner *runner) {
    const size_t size = bw_bulletml_runner_snapshot_size(runner);
    const gd_value bytes = gd_sized(GD(PACKED_BYTE_ARRAY), size);
    bw_bulletml_runner_snapshot(runner, gd_items(bytes), size);
    return bytes;
}

/// Puts the bytes of a world and of its runner in a dictionary, with what ties each node to them.
static gd_value with_members(const world_node *self, const char *key, gd_value world,
                             gd_value runner) {
    const gd_value result = gd_empty(GD(DICTIONARY));
    gd_set(result, key, world);
    gd_set(result, "bulletml", runner);
    for (int role = 0; role < ROLE_COUNT; role++) {
        const gd_value nodes = gd_empty(GD(DICTIONARY));
        EACH_MEMBER(node, self, role) {
            GD_CALL(nodes, "set", path_of(node), node->kind->save(node));
        }
        gd_set(result, role_keys[role], nodes);
    }
    return result;
}

static gd_value snapshot(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    if (!self) {
        return GD_NULL;
    }
    const size_t size = bw_world_snapshot_size(self->sim.world);
    const gd_value bytes = gd_sized(GD(PACKED_BYTE_ARRAY), size);
    bw_world_snapshot(self->sim.world, gd_items(bytes), size);
    return with_members(self, "world", bytes, snapshot_runner(self->sim.runner));
}

static bool restore_runner(bw_bulletml_runner *runner, gd_value bytes) {
    return bw_bulletml_runner_restore(runner, gd_items(bytes), gd_size(bytes)) == BW_OK;
}

static bool restore_simulation(const simulation *sim, gd_value world, gd_value runner) {
    const gd_value old_runner = snapshot_runner(sim->runner);
    if (!restore_runner(sim->runner, runner)) {
        return false;
    }
    if (bw_world_restore(sim->world, gd_items(world), gd_size(world)) != BW_OK) {
        restore_runner(sim->runner, old_runner);
        return false;
    }
    return true;
}

/// Ties each node to what it had, and returns what the nodes had that are gone.
static gd_value restore_members(const world_node *self, int role, gd_value saved) {
    const gd_value left = gd_call(saved, "duplicate");
    EACH_MEMBER(node, self, role) {
        const gd_value path = path_of(node);
        node->kind->restore(node, GD_CALL(left, "get", path));
        GD_CALL(left, "erase", path);
    }
    return gd_call(left, "values");
}

/// Whether a dictionary is as with_members makes it. Its fields may be left out.
static bool has_parts(gd_value given, const char *key) {
    return gd_type_of(gd_get(given, key)) == GD(PACKED_BYTE_ARRAY) &&
           gd_type_of(gd_get(given, "bulletml")) == GD(PACKED_BYTE_ARRAY) &&
           gd_type_of(gd_get(given, role_keys[ROLE_TARGET])) == GD(DICTIONARY) &&
           gd_type_of(gd_get(given, role_keys[ROLE_EMITTER])) == GD(DICTIONARY);
}

/// Brings all else in line with a simulation that has gone back.
static void resume(world_node *self, gd_value given) {
    world_forget_owners(self);
    const gd_value targets =
        restore_members(self, ROLE_TARGET, gd_get(given, role_keys[ROLE_TARGET]));
    for (size_t i = 0; i < gd_size(targets); i++) {
        const bw_target_id id = UNPACK_ID(bw_target_id, gd_to_int(gd_at(targets, i)));
        if (bw_target_is_alive(self->sim.world, id) && !self->owners[id.index]) {
            bw_target_remove(self->sim.world, id);
        }
    }
    const gd_value fields = restore_members(self, ROLE_FIELD, gd_get(given, role_keys[ROLE_FIELD]));
    for (size_t i = 0; i < gd_size(fields); i++) {
        field_discard(&self->sim, gd_at(fields, i));
    }
    const gd_value runs =
        restore_members(self, ROLE_EMITTER, gd_get(given, role_keys[ROLE_EMITTER]));
    for (size_t i = 0; i < gd_size(runs); i++) {
        emitter_discard(&self->sim, gd_at(runs, i));
    }
}

static gd_value restore(void *instance, const gd_value *arguments) {
    world_node *self = world_ready(instance);
    const gd_value given = arguments[0];
    const bool is_restored =
        self &&
        (has_parts(given, "world") ||
         gd_error("restore takes a dictionary that snapshot returned")) &&
        restore_simulation(&self->sim, gd_get(given, "world"), gd_get(given, "bulletml"));
    if (is_restored) {
        resume(self, given);
    }
    return gd_bool(is_restored);
}

static gd_value save_world(bw_world *world) {
    const size_t size = bw_world_save_size(world);
    const gd_value bytes = gd_sized(GD(PACKED_BYTE_ARRAY), size);
    bw_world_save(world, gd_items(bytes), size);
    return bytes;
}

static gd_value save_state(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    if (!self) {
        return GD_NULL;
    }
    const size_t size = bw_bulletml_runner_save_size(self->sim.runner);
    const gd_value runner = gd_sized(GD(PACKED_BYTE_ARRAY), size);
    bw_bulletml_runner_save(self->sim.runner, gd_items(runner), size);
    const gd_value result = with_members(self, "save", save_world(self->sim.world), runner);
    gd_set(result, "files", simulation_paths(&self->sim));
    return result;
}

/// A runner loads after its world, which goes back if that fails.
static bool load_simulation(const simulation *sim, gd_value world, gd_value runner,
                            bw_load_report reports[2]) {
    const gd_value old = save_world(sim->world);
    if (bw_world_load(sim->world, gd_items(world), gd_size(world), &reports[0]) != BW_OK) {
        return false;
    }
    if (bw_bulletml_runner_load(sim->runner, gd_items(runner), gd_size(runner), &reports[1]) !=
        BW_OK) {
        bw_world_load(sim->world, gd_items(old), gd_size(old), NULL);
        return false;
    }
    return true;
}

static gd_value load_state(void *instance, const gd_value *arguments) {
    world_node *self = world_ready(instance);
    const gd_value given = arguments[0];
    const gd_value result = gd_empty(GD(DICTIONARY));
    if (!self || !(has_parts(given, "save") ||
                   gd_error("load_state takes a dictionary that save_state returned"))) {
        return result;
    }
    world_install_files(self);
    simulation_install_paths(&self->sim, gd_as(gd_get(given, "files"), GD(PACKED_STRING_ARRAY)));
    self->sim.quiet_steps = 0; // A save that does not fit is always reported.
    bw_load_report reports[2];
    const bool is_loaded =
        load_simulation(&self->sim, gd_get(given, "save"), gd_get(given, "bulletml"), reports);
    simulation_relearn_types(&self->sim); // Going back after a failure is a load too.
    if (is_loaded) {
        bw_trails_clear(self->sim.trails);
        resume(self, given);
        bodies_match_layers(&self->bodies, self->sim.world);
        gd_set(result, "changed", gd_int(reports[0].changed + reports[1].changed));
        gd_set(result, "removed", gd_int(reports[0].removed + reports[1].removed));
        gd_set(result, "renumbered", gd_bool(reports[0].renumbered));
        gd_set(result, "notes", gd_string(gd_format("%s%s", reports[0].text, reports[1].text)));
    }
    return result;
}

static gd_value get_hash(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    return gd_int(self ? (int64_t)bw_world_hash(self->sim.world) : 0);
}

const gd_method rollback_methods[] = {
    {"snapshot", snapshot, GD(DICTIONARY),
     .help = "The state of every bullet, emitter, target and parameter, for [method restore]. "
             "It is for rollback: to keep a game, use [method save_state]. The properties of nodes "
             "are not in it, but "
             "for a target's health and invulnerability, and whether targets, fields and emitters "
             "are on."},
    {"restore",
     restore,
     GD(BOOL),
     {{"snapshot", GD(DICTIONARY)}},
     "Goes back to a [method snapshot], or changes nothing and returns false. The world must have "
     "the same settings, attack files and polygon shapes, and the add-on the same version.\n"
     "Put your nodes back first. They are known by their paths: what had a node that is gone is "
     "removed, and a node that is new starts afresh."},
    {"save_state", save_state, GD(DICTIONARY),
     .help = "As [method snapshot], for a saved game: [method load_state] takes it in any later "
             "version of the add-on, and after attack files have changed. "
             "[method FileAccess.store_var] can write it."},
    {"load_state",
     load_state,
     GD(DICTIONARY),
     {{"state", GD(DICTIONARY)}},
     "Goes to what [method save_state] returned. Put your nodes back first, as for "
     "[method restore]. If it cannot, it reports why, leaves the game as it is and returns an "
     "empty dictionary.\n"
     "Where an attack file has changed since, what is in flight finishes as it was. The result "
     "counts the definitions that were [code]changed[/code] and [code]removed[/code], and names "
     "them in [code]notes[/code]. If [code]renumbered[/code] is true, bullets have new ids, to fit "
     "a smaller [member max_bullets]."},
    {"get_hash", get_hash, GD(INT),
     .help = "A digest of the simulation, for finding the step in which two players' games part."},
    {0},
};
