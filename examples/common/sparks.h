// Short-lived lights that decorate events and take no part in the game.
#ifndef SHELL_SPARKS_H
#define SHELL_SPARKS_H

#include "canvas.h"

enum { MAX_SPARKS = 4096 };

typedef struct spark {
    bw_vec3 position, velocity;
    float radius, age, lifetime;
    uint32_t color;
    bool is_ring;
} spark;

/// All zero is a valid start. When it is full, new sparks are dropped.
typedef struct sparks {
    spark items[MAX_SPARKS];
    uint32_t count, seed;
} sparks;

/// Throws `count` sparks at about `speed`, leaning toward `direction`, which may be zero.
void sparks_spray(sparks *s, bw_vec3 position, bw_vec3 direction, int count, float speed,
                  uint32_t color);

/// A light that dies away at once.
void sparks_flash(sparks *s, bw_vec3 position, float radius, uint32_t color);

/// A ring in the XY plane that grows to `radius`.
void sparks_ring(sparks *s, bw_vec3 position, float radius, uint32_t color);

/// A flash, a ring and a spray.
void sparks_explode(sparks *s, bw_vec3 position, float radius, uint32_t color);

void sparks_step(sparks *s, float dt);
void sparks_draw(const sparks *s, canvas *c);

#endif
