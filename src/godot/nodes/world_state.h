// What a world node holds, and the targets, fields and emitters that have joined it.
#ifndef BW_GODOT_WORLD_STATE_H
#define BW_GODOT_WORLD_STATE_H

#include "bodies.h"
#include "drawing/picture.h"

typedef struct member member;
typedef struct world_node world_node;

/// Targets come first, so that emitters can aim at those that are new.
typedef enum member_role { ROLE_TARGET, ROLE_FIELD, ROLE_EMITTER, ROLE_COUNT } member_role;

/// What a world asks of a kind of node. The world is open for each, and no script runs in any.
typedef struct member_kind {
    member_role role;
    void (*before_step)(member *self);
    void (*after_step)(member *self, gd_value signals); ///< Of emitters.
    /// Takes what it has made out of the simulation.
    void (*withdraw)(member *self);
    /// What ties it to the simulation, for a snapshot.
    gd_value (*save)(const member *self);
    /// Takes that back, or null if it had not joined then.
    void (*restore)(member *self, gd_value saved);
} member_kind;

struct member {
    gd_instance base;
    const member_kind *kind;
    world_node *world; ///< Null while it has none.
    member *previous, *next;
};

struct world_node {
    gd_instance base;
    gd_value files, auto_step, time_scale, interpolate, collision_mask, pixels_per_unit, bounds;
    gd_value seed, max_bullets, max_targets, max_trails, recycle, threads;

    simulation sim;
    world_space space;
    bodies bodies;
    picture picture;
    struct {
        member *first, *last;
    } members[ROLE_COUNT];
    /// By the index of a target's id: its node, or null.
    member **owners;
    bool has_failed;       ///< Its settings were refused, and have not changed since.
    int64_t stepped_frame; ///< The physics frame of the last step, or -1 if that was outside one.
};

#define EACH_MEMBER(node, world, role)                                                             \
    for (member * (node) = (world)->members[role].first; (node); (node) = (node)->next)

/// Opens the simulation if it is closed, and brings `space` up to date. Null if it cannot open.
world_node *world_ready(void *instance);

/// Installs the `files` of an open world, and the new editions of all that it has installed.
void world_install_files(world_node *self);

/// Ends the simulation. The members stay, and start afresh in the next.
void world_close(void *instance);

/// The node of a target, or null.
gd_value world_target_node(const world_node *self, bw_target_id target);

/// As that, or for a physics layer the body that the cast hook answered with.
gd_value world_hit_node(const world_node *self, bw_target_id target, uint64_t part_user_data);

/// Leaves every target without a node.
void world_forget_owners(world_node *self);

/// Whether anything listens to a signal of `object`, which may be null.
bool is_connected(gd_value object, const char *signal);

/// Adds a signal to the array of those that are emitted when the step is over. `event` may be null.
void queue_signal(gd_value signals, gd_value object, const char *name, gd_value event);

#endif
