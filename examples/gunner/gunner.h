// Gunner: a 2D shooter in the plane z = 0, with y up. The weapons and attacks are in gunner.yaml.
#ifndef GUNNER_H
#define GUNNER_H

#include "shell.h"

enum { TEAM_PLAYER = 1, TEAM_ENEMIES = 2 };
enum { WEAPONS = 4, MAX_ENEMIES = 24 };

/// The field reaches this far to each side, and up and down.
#define HALF_WIDTH 32.0f
#define HALF_HEIGHT 18.0f

typedef struct pilot {
    bw_target_id target;
    bw_emitter_id gun; ///< Runs while the trigger is held.
    bw_trail_id wake;
    bw_vec3 position, velocity;
    float aim; ///< An angle.
    bool aims_by_mouse;
    int weapon, lives;
    float reload; ///< Seconds until a gun may start.
    float shield; ///< Seconds left in which nothing hurts.
    float charge; ///< Of the bomb, from 0 to 1.
} pilot;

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
void pilot_take_hit(pilot *p, stage *s);
void pilot_draw(const pilot *p, canvas *c);

/// Moves the enemies, and sends the next wave when it is due.
void army_update(army *a, stage *s, bw_target_id foe, float dt);
/// Removes an enemy, and returns the points that it was worth.
uint32_t army_kill(army *a, stage *s, uint64_t index);
void army_draw(const army *a, canvas *c);

#endif
