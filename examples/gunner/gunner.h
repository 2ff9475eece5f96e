// Gunner: a 2D shooter in the plane z = 0, with y up. The weapons and attacks are in gunner.yaml.
#ifndef GUNNER_H
#define GUNNER_H

#include "shell.h"

enum { TEAM_PLAYER = 1, TEAM_ENEMIES = 2 };
enum { LANCE, SHELL, GRENADE, FLAK, WEAPONS };
enum { MAX_ENEMIES = 24, MAX_THREATS = 8 };

/// The field reaches this far to each side, and up and down.
#define HALF_WIDTH 32.0f
#define HALF_HEIGHT 18.0f

typedef struct pilot {
    bw_target_id target;    ///< Its health is the lives that are left.
    bw_target_id collector; ///< Of stars, which would pass through an invulnerable `target`.
    bw_target_state status; ///< Of `target`, after the last step.
    bw_emitter_id gun;      ///< Runs while the trigger is held.
    bw_trail_id wake;
    bw_vec3 position, velocity;
    float aim; ///< An angle.
    bool aims_by_mouse;
    int weapon;
    float reload; ///< Seconds until a gun may start.
    float winded; ///< Seconds until it may parry.
    float charge; ///< Of the bomb, from 0 to 1.
} pilot;

/// What the pilot sees coming.
typedef struct sights {
    bw_forecast_touch threats[MAX_THREATS]; ///< The earliest first.
    size_t threat_count;
    float age; ///< Of the forecast that found them.
} sights;

/// Its index is its target's user data.
typedef struct enemy {
    const struct enemy_kind *kind; ///< Null for a free place.
    bw_target_id target;
    bw_emitter_id gun;
    bw_vec3 position, post;
    float age, flash;
} enemy;

typedef struct army {
    enemy enemies[MAX_ENEMIES];
    int wave;
    float until_wave;
} army;

void terrain_create(bw_world *world);
float terrain_height(float x);
void terrain_draw(canvas *c);

void pilot_create(pilot *p, stage *s);
/// `pointer` is where the mouse is on the field.
void pilot_control(pilot *p, stage *s, const input *in, bw_vec3 pointer, float dt);
void pilot_take_hit(const pilot *p, stage *s);
void pilot_draw(const pilot *p, canvas *c);

/// Finds the bullets that will soon hit the pilot, unless it moves.
void sights_update(sights *seen, stage *s, const pilot *p, float dt);
/// Rings those, and shows where a grenade would go.
void sights_draw(const sights *seen, stage *s, canvas *c, const pilot *p);

/// Moves the enemies, and sends the next wave when it is due.
void army_update(army *a, stage *s, bw_target_id foe, float dt);
/// Removes an enemy, and returns the points that it was worth.
uint32_t army_kill(army *a, stage *s, uint64_t index);
void army_draw(const army *a, canvas *c);

#endif
