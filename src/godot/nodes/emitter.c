// BulletweaveEmitter2D and BulletweaveEmitter3D: what fires an attack from a node.
#include "emitter.h"
#include "firing.h"
#include "member.h"
#include "target.h"

typedef struct emitter {
    member member;
    gd_value file, attack, emitting, target, shooter, team, user_data, time_scale;
    gd_value rank, bulletml_scale;
    attack_ref run;    ///< Its id is 0 while nothing runs.
    uint64_t revision; ///< Of the file that the run began with; 0 if that is unknown.
} emitter;

static void withdraw(member *node) {
    emitter *self = (emitter *)node;
    if (node->world) {
        simulation_stop(&node->world->sim, self->run);
    }
    self->run.id = 0;
}

static launch describe(const emitter *self) {
    launch how = {bw_fire_def_default(), gd_to_float(self->rank), gd_to_float(self->bulletml_scale),
                  self->member.base.is_2d};
    how.fire.transform = member_placement(&self->member).pose;
    how.fire.target = target_id_of(self->member.world, self->target);
    how.fire.shooter = target_id_of(self->member.world, self->shooter);
    how.fire.team = to_count(self->team);
    how.fire.user_data = (uint64_t)gd_to_int(self->user_data);
    return how;
}

static void follow_node(const emitter *self, const launch *how, bool is_paused) {
    const simulation *sim = &self->member.world->sim;
    if (self->run.kind == BW_FILE_EMITTERS) {
        const bw_emitter_id id = UNPACK_ID(bw_emitter_id, self->run.id);
        bw_emitter_move(sim->world, id, how->fire.transform);
        bw_emitter_set_target(sim->world, id, how->fire.target, (bw_part_id){0});
        bw_emitter_set_time_scale(sim->world, id, is_paused ? 0.0 : gd_to_float(self->time_scale));
        return;
    }
    const bw_bulletml_emitter_id id = UNPACK_ID(bw_bulletml_emitter_id, self->run.id);
    bw_bulletml_emitter_move(sim->runner, id, how->fire.transform.position);
    bw_bulletml_emitter_set_rank(sim->runner, id, how->rank);
    if (how->fire.target.generation != 0) {
        bw_bulletml_emitter_aim(sim->runner, id, how->fire.target, (bw_vec3){0});
    }
}

static void start(emitter *self, const installed_file *file, const launch *how) {
    simulation *sim = &self->member.world->sim;
    attack_ref found;
    if (simulation_find_attack(sim, file, gd_text(self->attack), &found)) {
        self->run = start_attack(sim, found, how);
    }
    self->emitting = gd_bool(self->run.id != 0);
}

static void before_step(member *node) {
    emitter *self = (emitter *)node;
    simulation *sim = &node->world->sim;
    const installed_file *file = simulation_install(sim, self->file);
    if (!file || !gd_true(self->emitting)) {
        return;
    }
    if (self->revision != 0 && self->revision != file->revision) {
        withdraw(node); // Whoever saved the file wants to see its new schedule.
    }
    self->revision = file->revision;
    const launch how = describe(self);
    const bool is_paused = !gd_true(gd_call(gd_self(self), "can_process"));
    if (self->run.id == 0 && !is_paused) {
        start(self, file, &how);
    }
    if (simulation_is_firing(sim, self->run)) {
        follow_node(self, &how, is_paused);
    }
}

static bool has_fired(const emitter *self) {
    const bw_events events = bw_world_events(self->member.world->sim.world);
    for (uint32_t i = 0; self->run.kind == BW_FILE_EMITTERS && i < events.volley_count; i++) {
        if (PACK_ID(events.volleys[i].emitter) == self->run.id) {
            return true;
        }
    }
    return self->run.kind == BW_FILE_PATTERNS;
}

static void after_step(member *node, gd_value signals) {
    emitter *self = (emitter *)node;
    if (self->run.id == 0) {
        return;
    }
    if (is_connected(gd_self(self), "fired") && has_fired(self)) {
        queue_signal(signals, gd_self(self), "fired", GD_NULL);
    }
    if (!simulation_is_firing(&node->world->sim, self->run)) {
        self->run.id = 0;
        self->emitting = gd_bool(false);
        queue_signal(signals, gd_self(self), "finished", GD_NULL);
    }
}

enum { SAVED_KIND, SAVED_ID, SAVED_EMITTING };

static gd_value save(const member *node) {
    const emitter *self = (const emitter *)node;
    return GD_ARRAY(gd_int(self->run.kind), gd_int(self->run.id), self->emitting);
}

static attack_ref saved_run(gd_value saved) {
    return (attack_ref){(bw_file_list)gd_to_int(gd_at(saved, SAVED_KIND)),
                        gd_to_int(gd_at(saved, SAVED_ID))};
}

static void restore(member *node, gd_value saved) {
    emitter *self = (emitter *)node;
    self->run = saved_run(saved);
    self->revision = 0;
    if (!gd_is_null(saved)) {
        self->emitting = gd_bool(gd_true(gd_at(saved, SAVED_EMITTING)));
    }
}

void emitter_discard(simulation *sim, gd_value saved) {
    simulation_stop(sim, saved_run(saved));
}

static const member_kind kind = {ROLE_EMITTER, before_step, after_step, withdraw, save, restore};

/// An emitter without a world does nothing, so it says why in its first physics frame.
static void warn_if_alone(const emitter *self, int32_t what) {
    if (what == GD_ENTER_TREE || what == GD_INTERNAL_PHYSICS_PROCESS) {
        GD_CALL(gd_self(self), "set_physics_process_internal",
                gd_bool(what == GD_ENTER_TREE && !gd_is_editor()));
    }
    if (what == GD_INTERNAL_PHYSICS_PROCESS && !self->member.world && gd_true(self->emitting)) {
        const char *message = gd_format("%s has no BulletweaveWorld%s to fire into",
                                        gd_text(gd_call(gd_self(self), "get_path")),
                                        self->member.base.is_2d ? "2D" : "3D");
        gd.print_warning(message, "bulletweave", "bulletweave", 0, false);
    }
}

static void notified(void *instance, int32_t what) {
    emitter *self = instance;
    warn_if_alone(self, what);
    if (member_notified(&self->member, &kind, what) && !gd_is_editor() &&
        world_ready(self->member.world)) {
        simulation_install(&self->member.world->sim, self->file);
    }
}

static void change_emitting(void *self) {
    if (!gd_true(((emitter *)self)->emitting)) {
        withdraw(self);
    }
}

static void change_attack(void *self) {
    withdraw(self);
    member_review(self);
}

static void review_file(void *self) {
    member_review(self);
    gd_call(gd_self(self), "notify_property_list_changed");
}

static void change_file(void *self) {
    withdraw(self);
    review_file(self);
}

static gd_value list_attacks(void *self) {
    return attack_file_attacks(gd_instance_of(((emitter *)self)->file, &attack_file_class));
}

static gd_value restart(void *self, const gd_value *arguments) {
    withdraw(self);
    ((emitter *)self)->emitting = gd_bool(true);
    return GD_NULL;
}

static gd_value warnings(void *instance, const gd_value *arguments) {
    const emitter *self = instance;
    const attack_file *file = gd_instance_of(self->file, &attack_file_class);
    if (!file) {
        return GD_ARRAY(gd_string("Give it an attack file to fire from."));
    }
    if (gd_true(file->error)) {
        return GD_ARRAY(file->error);
    }
    if (gd_true(self->attack) && !gd_true(GD_CALL(list_attacks(instance), "has", self->attack))) {
        return GD_ARRAY(
            gd_string(gd_format("Its file has no attack called '%s'.", gd_text(self->attack))));
    }
    return GD_NULL;
}

#define TARGET_NODE GD(OBJECT), GD_HINT_NODE, "BulletweaveTarget#D"

static const gd_property properties[] = {
    {{"file", GD(OBJECT), GD_HINT_RESOURCE, "BulletweaveFile"},
     offsetof(emitter, file),
     "The attack file. The emitter installs it in its world.",
     .changed = change_file,
     .is_watched = true},
    {{"attack", GD(STRING), GD_HINT_SUGGESTIONS},
     offsetof(emitter, attack),
     "The name of an emitter, a pattern or BulletML in the [member file]. If empty, the first. A "
     "pattern is fired once.",
     .changed = change_attack,
     .choices = list_attacks},
    {{"emitting", GD(BOOL)},
     offsetof(emitter, emitting),
     "Starts the attack in the next step, or stops it. What it has fired flies on. It turns false "
     "when the attack ends.",
     {true},
     .changed = change_emitting},
    {{"target", TARGET_NODE},
     offsetof(emitter, target),
     "What it aims at, and its bullets home on."},
    {{"shooter", TARGET_NODE},
     offsetof(emitter, shooter),
     "A target that its bullets pass through, from the next start on."},
    {{"team", GD(INT), GD_HINT_RANGE, "0,65535"},
     offsetof(emitter, team),
     "Its bullets pass through targets of this team, from the next start on. 0 is none."},
    {{"user_data", GD(INT)},
     offsetof(emitter, user_data),
     "A number that its bullets carry into events, from the next start on."},
    {{"time_scale", GD(FLOAT), GD_HINT_RANGE, "0,4,0.01,or_greater"},
     offsetof(emitter, time_scale),
     "How fast the schedule of an emitter runs. 0 holds its fire, as pausing the node does.",
     {1}},
    {{"rank", GD(FLOAT), GD_HINT_RANGE, "0,1,0.01"},
     offsetof(emitter, rank),
     "BulletML's [code]$rank[/code].",
     {DEFAULT_RANK},
     "BulletML"},
    {{"bulletml_scale", GD(FLOAT), GD_HINT_RANGE, "0,1,0.00001,or_greater"},
     offsetof(emitter, bulletml_scale),
     "The length of one of BulletML's pixels, in the units of "
     "attack files.",
     {DEFAULT_BULLETML_SCALE}},
    {{0}},
};

static const gd_method methods[] = {
    {"restart", restart, .help = "Starts the attack afresh in the next step."},
    {"_get_configuration_warnings", warnings, GD(PACKED_STRING_ARRAY)},
    {0},
};

static const gd_signal signals[] = {
    {"fired", false,
     "Its emitter or pattern fired in the last step, once or more. For sounds and flashes."},
    {"finished", false, "Its attack has fired all that it will."},
    {0},
};

const gd_class emitter_class = {
    .name = "BulletweaveEmitter#D",
    .parent = "Node#D",
    .brief = "Fires an attack from where its node is.",
    .help =
        "It fires along +X in 2D and along -Z in 3D, into the nearest [BulletweaveWorld#D] in the "
        "scene tree. Its bullets outlive it. While it is selected, the editor plays its attack.",
    .size = sizeof(emitter),
    .properties = properties,
    .methods = {methods},
    .signals = signals,
    .notified = notified,
    .resource_changed = review_file,
};
