// Fleet: fly a ship of modules through turrets that lead it, and destroy them before it wears away.
#ifndef FLEET_H
#define FLEET_H

#include "shell.h"

#include <bulletweave/gpu.h>

enum { GROUP_SHIP = 1, GROUP_TURRETS = 2, GROUP_ROCKS = 4, GROUP_DOME = 8, GROUP_MISSILES = 16 };
enum { TEAM_SHIP = 1, TEAM_TURRETS = 2 };
enum { TRAIL_ENGINE = 1, TRAIL_MISSILE, TRAIL_LANCE };
enum { MAX_MODULES = 128, ENGINES = 4, TURRETS = 16, ROCKS = 36, STORM_TYPES = 3 };

#define STORM_BULLETS 1000000u
#define DOME_COLOR 0x60D0FFFFu

/// A piece of the ship. It is a part of the ship's target, and its index is the part's user data.
typedef struct module {
    bw_part_id part;
    const struct module_kind *kind;
    bw_vec3 place; ///< On the ship.
    float heat;    ///< From recent hits.
    bool lost;
    bw_vec3 wreck, drift; ///< The position and velocity of a lost one.
} module;

typedef struct ship {
    bw_target_id target;
    bw_transform pose;
    bw_vec3 velocity;
    float yaw, turn, speed, reload;
    uint32_t shots;
    bool lost;
    module modules[MAX_MODULES];
    uint32_t module_count;
    bw_trail_id wakes[ENGINES];
    bw_bullet_type_id bolt;
} ship;

/// What guards the ship: a dome that the player raises, and a gun that shoots missiles down.
typedef struct defences {
    bw_target_id dome; ///< Stale while it is down.
    float charge;      ///< From 0 to 1. The dome needs all of it to rise, and then drains it.
    float reload;
    bw_bullet_type_id pellet, missile;
} defences;

/// Its index is its target's user data.
typedef struct turret {
    bw_target_id target;
    bw_emitter_id gun;
    bw_transform aim; ///< Of its last volley.
    uint32_t color;
    bool lost;
} turret;

typedef struct storm {
    bool raging;
    bw_bullet_type_id types[STORM_TYPES];
    bw_gpu *gpu; ///< Null while its bullets are in the world.
    void *gpu_memory;
    GLuint matrices, commands;
} storm;

/// A bullet type that is drawn out by `stretch` seconds of its travel.
bw_bullet_def stretched_bullet(float radius, float stretch, uint32_t color);

void ship_build(ship *sh, stage *s, bw_vec3 position);
/// `helm` is positive to the left, and both it and `throttle` run from -1 to 1.
void ship_fly(ship *sh, stage *s, float helm, float throttle, float dt);
/// A shot from `muzzle`, on the ship, that meets a mark which keeps its velocity.
bw_shot ship_lead(const ship *sh, bw_vec3 muzzle, float speed, bw_vec3 mark, bw_vec3 mark_velocity);
void ship_shoot(ship *sh, stage *s, bw_vec3 mark);
void ship_lose_module(ship *sh, stage *s, uint64_t index);
/// Brings back up to `count` lost modules.
void ship_repair(ship *sh, stage *s, int count);
/// The share of its modules that it still has.
float ship_integrity(const ship *sh);
void ship_draw(const ship *sh, stage *s, canvas *c);

/// The turrets must have been built.
void defences_build(defences *d, bw_world *world);
void defences_raise_dome(defences *d, stage *s, const ship *sh);
void defences_drop_dome(defences *d, stage *s);
/// Carries the dome along, and works the gun.
void defences_update(defences *d, stage *s, const ship *sh, float dt);
void defences_draw(const defences *d, stage *s, canvas *c);

void turrets_build(turret turrets[TURRETS], stage *s, bw_target_id enemy);
/// Holds the fire of those that are out of range of `enemy`.
void turrets_watch(const turret turrets[TURRETS], stage *s, bw_vec3 enemy);
void turret_lose(turret *t, stage *s);
void turret_draw(const turret *t, stage *s, canvas *c);

void storm_define(storm *st, bw_world *world);
void storm_toggle(storm *st, bw_world *world);
/// Raises it anew on the GPU, unless that is refused.
void storm_enter_gpu(storm *st, stage *s);
/// Ends its bullets on the GPU, if it is there. Later ones go to the world.
void storm_leave_gpu(storm *st, stage *s);
/// While it rages, shoots bullets until there are STORM_BULLETS.
void storm_feed(const storm *st, stage *s);
/// Steps the stage, and the GPU with it.
void storm_step(const storm *st, stage *s, double dt);
/// Draws the GPU's bullets. The stage draws those of the world.
void storm_draw(const storm *st, stage *s, canvas *c, bw_vec3 observer_velocity);

#endif
