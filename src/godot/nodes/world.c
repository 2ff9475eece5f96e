// BulletweaveWorld2D and BulletweaveWorld3D: what steps and draws the bullets.
#include "world.h"
#include "event.h"
#include "member.h"
#include "methods.h"

/// Higher runs later, so that a world sees where scripts have moved their nodes in this frame.
enum { PROCESS_PRIORITY = 100 };

/// Scripts run here, and may free any node, the world included.
static void emit_all(gd_value signals) {
    for (size_t i = 0, count = gd_size(signals); i < count; i++) {
        const gd_scope scope = gd_open();
        const gd_value signal = gd_at(signals, i);
        const gd_value arguments[] = {gd_at(signal, 1), gd_at(signal, 2)};
        gd_call_with(gd_at(signal, 0), "emit_signal", arguments, gd_is_null(arguments[1]) ? 1 : 2);
        gd_close(scope);
    }
}

static void advance(void *instance, double dt) {
    world_node *self = world_ready(instance);
    if (!self) {
        return;
    }
    world_install_files(self);
    for (int role = 0; role < ROLE_COUNT; role++) {
        EACH_MEMBER(node, self, role) {
            const gd_scope scope = gd_open();
            node->kind->before_step(node);
            gd_close(scope);
        }
    }
    bw_world_set_time_scale(self->sim.world, gd_to_float(self->time_scale));
    if (!simulation_step(&self->sim, dt)) {
        return;
    }
    const gd_value engine = gd_singleton("Engine");
    self->stepped_frame = gd_true(gd_call(engine, "is_in_physics_frame"))
                              ? gd_to_int(gd_call(engine, "get_physics_frames"))
                              : -1;
    const gd_value signals = gd_empty(GD(ARRAY));
    queue_event_signals(self, signals);
    EACH_MEMBER(node, self, ROLE_EMITTER) {
        node->kind->after_step(node, signals);
    }
    queue_signal(signals, gd_self(self), "stepped", GD_NULL);
    emit_all(signals);
}

/// A world that did not step in the latest physics frame is standing still.
static float moment_to_draw(const world_node *self) {
    const gd_value engine = gd_singleton("Engine");
    if (!gd_true(self->interpolate) ||
        self->stepped_frame != gd_to_int(gd_call(engine, "get_physics_frames"))) {
        return 1.0f;
    }
    return glm_clamp_zo((float)gd_to_float(gd_call(engine, "get_physics_interpolation_fraction")));
}

static void draw(world_node *self) {
    if (!self->sim.world || !world_ready(self)) {
        return;
    }
    if (gd_true(GD_CALL(gd_singleton("OS"), "has_feature", gd_string("editor")))) {
        for (size_t i = 0; i < self->sim.file_count; i++) {
            attack_file_poll(gd_instance_of(self->sim.files[i].resource, &attack_file_class));
        }
    }
    picture_draw(&self->picture, gd_self(self), &self->sim, &self->space, moment_to_draw(self));
}

static void notified(void *instance, int32_t what) {
    world_node *self = instance;
    members_notified(self, what);
    if (what == GD_POSTINITIALIZE) {
        GD_CALL(gd_self(self), "set_process_priority", gd_int(PROCESS_PRIORITY));
        GD_CALL(gd_self(self), "set_physics_process_priority", gd_int(PROCESS_PRIORITY));
    } else if (what == GD_ENTER_TREE) {
        GD_CALL(gd_self(self), "set_process_internal", gd_bool(true));
        GD_CALL(gd_self(self), "set_physics_process_internal", gd_bool(!gd_is_editor()));
    } else if (what == GD_INTERNAL_PHYSICS_PROCESS && gd_true(self->auto_step)) {
        advance(self, gd_to_float(gd_call(gd_self(self), "get_physics_process_delta_time")));
    } else if (what == GD_INTERNAL_PROCESS) {
        draw(self);
    }
}

static void change_files(void *self) {
    if (((world_node *)self)->sim.world) {
        world_install_files(self);
    }
}

static gd_value step(void *self, const gd_value *arguments) {
    advance(self, gd_to_float(arguments[0]));
    return GD_NULL;
}

static gd_value reset(void *self, const gd_value *arguments) {
    world_close(self);
    return GD_NULL;
}

#define RESETS " Setting it does a [method reset].", .changed = world_close
#define MATERIAL GD(OBJECT), GD_HINT_RESOURCE, "Material"
#define RIBBON_UV                                                                                  \
    " [code]UV.x[/code] runs along a ribbon and [code]UV.y[/code] across it, and its colour is "   \
    "in [code]COLOR[/code]."

static const gd_property properties[] = {
    {{"files", GD(ARRAY), GD_HINT_ARRAY, "BulletweaveFile"},
     offsetof(world_node, files),
     "The attack files that [method fire] and [method shoot] take their names from. Emitters add "
     "their own. One that is taken off the list stays until a [method reset].",
     .changed = change_files},
    {{"pixels_per_unit", GD(FLOAT), GD_HINT_RANGE, "1,128,0.01,or_greater,suffix:px"},
     offsetof(world_node, pixels_per_unit),
     "How long one unit of an attack file is." RESETS,
     .initial = {32},
     .is_2d_only = true},
    {{"bounds", GD_BOUNDS},
     offsetof(world_node, bounds),
     "Bullets that leave these local bounds die. If empty, there are none." RESETS},
    {{"collision_mask", GD(INT), GD_HINT_LAYERS},
     offsetof(world_node, collision_mask),
     "The physics layers whose bodies and tile maps bullets can hit. Each is a group for "
     "[code]hurts[/code] and [code]stopped_by[/code], with the layer's name from the project "
     "settings, or else a name such as [code]layer_1[/code]." RESETS},
    {{"auto_step", GD(BOOL)},
     offsetof(world_node, auto_step),
     "Whether it steps in each physics frame. If not, call [method step].",
     {true}},
    {{"time_scale", GD(FLOAT), GD_HINT_RANGE, "0,4,0.01,or_greater"},
     offsetof(world_node, time_scale),
     "Multiplies the time of each step.",
     {1}},

    {{"looks", GD(ARRAY), GD_HINT_ARRAY, "BulletweaveLook"},
     offsetof(world_node, picture.looks),
     "How each type of bullet is drawn.",
     .group = "Drawing"},
    {{"trails", GD(ARRAY), GD_HINT_ARRAY, "BulletweaveTrail"},
     offsetof(world_node, picture.trail_looks),
     "How trails are drawn: the first is for bullets with [code]trail: 1[/code]."},
    {{"trail_material", MATERIAL},
     offsetof(world_node, picture.trail_material),
     "Replaces the material of trails." RIBBON_UV},
    {{"beam_material", MATERIAL},
     offsetof(world_node, picture.beam_material),
     "Replaces the material of beams." RIBBON_UV},
    {{"interpolate", GD(BOOL)},
     offsetof(world_node, interpolate),
     "Whether bullets are drawn between their last two steps, as physics interpolation draws "
     "nodes.",
     {true}},

    {{"max_bullets", GD(INT), GD_HINT_RANGE, "1,1000000,1,or_greater"},
     offsetof(world_node, max_bullets),
     "The most bullets at once." RESETS,
     .initial = {65536},
     .group = "Simulation"},
    {{"recycle", GD(BOOL)},
     offsetof(world_node, recycle),
     "Whether the oldest bullets make room when the world is full. If not, new ones are "
     "refused." RESETS},
    {{"max_targets", GD(INT), GD_HINT_RANGE, "1,100000,1,or_greater"},
     offsetof(world_node, max_targets),
     "The most targets at once, and the most emitters, with their phases." RESETS,
     .initial = {4096}},
    {{"max_trails", GD(INT), GD_HINT_RANGE, "1,100000,1,or_greater"},
     offsetof(world_node, max_trails),
     "The most trails at once." RESETS,
     .initial = {1024}},
    {{"threads", GD(INT), GD_HINT_RANGE, "0,255"},
     offsetof(world_node, threads),
     "Threads that help with each step, beside the main one." RESETS},
    {{"seed", GD(INT)}, offsetof(world_node, seed), "Of every random number." RESETS},
    {{0}},
};

static const gd_method methods[] = {
    {"step",
     step,
     GD(NIL),
     {{"delta", GD(FLOAT)}},
     "Advances by [param delta] seconds, then emits the signals. For games that turn "
     "[member auto_step] off, as those with rollback do."},
    {"reset", reset,
     .help = "Ends every bullet, beam and target without a node, and forgets parameters and ids. "
             "Emitters that are on start again."},
    {0},
};

static const gd_signal signals[] = {
    {"hit", true, "A bullet, a blast or a beam touched something. See [method get_hits]."},
    {"grazed", true, "A bullet passed near a target and missed. See [method get_grazes]."},
    {"broke", true, "A target's health ran out. See [method get_breaks]."},
    {"exploded", true, "A bullet exploded. See [method get_explosions]."},
    {"stepped", false, "A step is over, and its other signals have been emitted."},
    {0},
};

const gd_class world_class = {
    .name = "BulletweaveWorld#D",
    .parent = "Node#D",
    .brief = "Moves, collides and draws bullets.",
    .help =
        "Add one to a scene, and each [BulletweaveEmitter#D] and [BulletweaveTarget#D] finds it. "
        "Bullets live in this node's space, so they move with it. Methods and events use global "
        "coordinates.\n"
        "For thousands of hits a step, connect [signal stepped] and read [method get_hits].",
    .size = sizeof(world_node),
    .properties = properties,
    .methods = {methods, firing_methods, bullet_methods, change_methods, horde_methods,
                event_methods, rollback_methods},
    .signals = signals,
    .notified = notified,
    .destroy = world_close,
};
