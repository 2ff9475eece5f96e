// The plain baseline: what a good programmer writes first. It has a heap node for each layer of
// each path and a mat4 product for each node, and tests every bullet against every sphere.
#ifndef BW_BENCH_PLAIN_H
#define BW_BENCH_PLAIN_H

#include "swarms.h"

typedef struct plain_node plain_node;

typedef struct plain_world {
    field field;
    struct plain_attack *attacks; ///< A free bullet is an attack of one node.
    float *matrices;
    size_t drawn;
    uint64_t hits;
} plain_world;

/// Takes `scene` over, and shoots its bullets.
plain_world plain_open(field scene, size_t capacity);
void plain_close(plain_world *world);

// `handles` may be null. It receives the bullets, and each is set to null when its bullet dies.

void plain_shoot(plain_world *world, const bw_shot *shot, double age, double lifetime,
                 plain_node **handles);
/// `pattern` must outlive the attack.
void plain_fire(plain_world *world, const pattern_layers *pattern, const bw_fire_def *def,
                double lifetime, plain_node **handles);
/// Takes a bullet, or null.
void plain_kill(plain_node *bullet);

/// Moves the spheres, steps, and writes the matrices.
void plain_frame(void *context);

/// Measures `match`, whose other side is plain_frame unless it has one, and checks that both sides
/// hit and drew the same.
void stage_against_plain(stage *ours, plain_world *theirs, bench_match match);

#endif
