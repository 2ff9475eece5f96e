// A world's methods for snapshots. One holds the simulation, and what ties each node to it.
#include "emitter.h"
#include "methods.h"
#include "world_state.h"

static const char *const role_keys[ROLE_COUNT] = {"targets", "emitters"};

/// Paths, unlike instance ids, mean the same in another run of the game.
static gd_value path_of(const member *node) {
    return gd_as(GD_CALL(gd_self(node->world), "get_path_to", gd_self(node)), GD(STRING));
}

static gd_value save_runner(bw_bulletml_runner *runner) {
    const size_t size = bw_bulletml_runner_snapshot_size(runner);
    const gd_value bytes = gd_sized(GD(PACKED_BYTE_ARRAY), size);
    bw_bulletml_runner_snapshot(runner, gd_items(bytes), size);
    return bytes;
}

static gd_value snapshot(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    if (!self) {
        return GD_NULL;
    }
    const gd_value result = gd_empty(GD(DICTIONARY));
    const size_t size = bw_world_snapshot_size(self->sim.world);
    const gd_value bytes = gd_sized(GD(PACKED_BYTE_ARRAY), size);
    bw_world_snapshot(self->sim.world, gd_items(bytes), size);
    gd_set(result, "world", bytes);
    gd_set(result, "bulletml", save_runner(self->sim.runner));
    for (int role = 0; role < ROLE_COUNT; role++) {
        const gd_value nodes = gd_empty(GD(DICTIONARY));
        EACH_MEMBER(node, self, role) {
            GD_CALL(nodes, "set", path_of(node), node->kind->save(node));
        }
        gd_set(result, role_keys[role], nodes);
    }
    return result;
}

static bool restore_runner(bw_bulletml_runner *runner, gd_value bytes) {
    return bw_bulletml_runner_restore(runner, gd_items(bytes), gd_size(bytes)) == BW_OK;
}

static bool restore_simulation(const simulation *sim, gd_value world, gd_value runner) {
    const gd_value old_runner = save_runner(sim->runner);
    if (!restore_runner(sim->runner, runner)) {
        return false;
    }
    if (bw_world_restore(sim->world, gd_items(world), gd_size(world)) != BW_OK) {
        restore_runner(sim->runner, old_runner);
        return false;
    }
    bw_trails_clear(sim->trails);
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

static bool is_snapshot(gd_value given) {
    return (gd_type_of(gd_get(given, "world")) == GD(PACKED_BYTE_ARRAY) &&
            gd_type_of(gd_get(given, "bulletml")) == GD(PACKED_BYTE_ARRAY) &&
            gd_type_of(gd_get(given, role_keys[ROLE_TARGET])) == GD(DICTIONARY) &&
            gd_type_of(gd_get(given, role_keys[ROLE_EMITTER])) == GD(DICTIONARY)) ||
           gd_error("restore takes a dictionary that snapshot returned");
}

static gd_value restore(void *instance, const gd_value *arguments) {
    world_node *self = world_ready(instance);
    const gd_value given = arguments[0];
    if (!self || !is_snapshot(given) ||
        !restore_simulation(&self->sim, gd_get(given, "world"), gd_get(given, "bulletml"))) {
        return gd_bool(false);
    }
    world_forget_owners(self);
    const gd_value targets =
        restore_members(self, ROLE_TARGET, gd_get(given, role_keys[ROLE_TARGET]));
    for (size_t i = 0; i < gd_size(targets); i++) {
        const bw_target_id id = UNPACK_ID(bw_target_id, gd_to_int(gd_at(targets, i)));
        if (bw_target_is_alive(self->sim.world, id) && !self->owners[id.index]) {
            bw_target_remove(self->sim.world, id);
        }
    }
    const gd_value runs =
        restore_members(self, ROLE_EMITTER, gd_get(given, role_keys[ROLE_EMITTER]));
    for (size_t i = 0; i < gd_size(runs); i++) {
        emitter_discard(&self->sim, gd_at(runs, i));
    }
    return gd_bool(true);
}

static gd_value get_hash(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    return gd_int(self ? (int64_t)bw_world_hash(self->sim.world) : 0);
}

const gd_method rollback_methods[] = {
    {"snapshot", snapshot, GD(DICTIONARY),
     .help =
         "The state of every bullet, emitter, target and parameter, for [method restore]. "
         "[method FileAccess.store_var] can write it. The properties of nodes are not in it, but "
         "for a target's health and whether targets and emitters are on."},
    {"restore",
     restore,
     GD(BOOL),
     {{"snapshot", GD(DICTIONARY)}},
     "Goes back to a [method snapshot], or changes nothing and returns false. The world must have "
     "the same settings, attack files and polygon shapes, and the add-on the same version.\n"
     "Put your nodes back first. They are known by their paths: what had a node that is gone is "
     "removed, and a node that is new starts afresh."},
    {"get_hash", get_hash, GD(INT),
     .help = "A digest of the simulation, for finding the step in which two players' games part."},
    {0},
};
