// Arena: a first-person fight with a boss and its horde. The attacks are in arena.yaml.
#ifndef ARENA_H
#define ARENA_H

#include "shell.h"

enum { TEAM_PLAYER = 1, TEAM_BOSS = 2 };
enum { PILLARS = 8, HORDE = 3000 };

#define ARENA_RADIUS 42.0f
#define PILLAR_WIDTH 2.4f
#define PILLAR_HEIGHT 7.0f
#define PLAYER_HEALTH 100.0f

typedef struct player {
    bw_target_id target;
    bw_vec3 feet, velocity;
    float yaw, pitch;
    float health;
    float pain; ///< From 1 after a hit down to 0. Until then no bullet hurts again.
    float bolt_reload, rocket_reload;
    uint32_t shots;
} player;

/// A member of the horde, as its slow brain knows it. Its index is its target's user data.
typedef struct crawler {
    bw_agent_id agent; ///< Null while it is dead.
    bw_vec3 goal;
} crawler;

typedef struct horde {
    bw_crowd *crowd;
    void *memory;
    bw_target_def body;
    crawler crawlers[HORDE];
    uint32_t next;  ///< To think.
    float thoughts; ///< That are due.
    float births;   ///< Likewise.
    float matrices[HORDE][16];
} horde;

/// The nearest place to `position` that is `margin` clear of the pillars and the outer wall.
bw_vec3 clear_of_walls(bw_vec3 position, float margin);

void player_create(player *p, stage *s);
void player_control(player *p, stage *s, const input *in, float dt);
bw_vec3 player_eye(const player *p);
void player_draw(const player *p, canvas *c);

void horde_create(horde *h, stage *s);
void horde_destroy(horde *h);
/// Moves the horde, and with `breeds` replaces its dead. Returns how many bit the prey.
uint32_t horde_update(horde *h, stage *s, bw_vec3 prey, bool breeds, float dt);
/// Removes a crawler, and returns where it was.
bw_vec3 horde_kill(horde *h, stage *s, uint64_t index);
void horde_draw(horde *h, stage *s, canvas *c);

#endif
