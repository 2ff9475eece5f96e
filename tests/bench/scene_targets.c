// The scenes in which collision is the work: many moving targets, and a large mesh.
#include "rival.h"
#include "scenes.h"

void scene_horde(void) {
    field_against_rival(field_with_horde, &rival_embree,
                        (bench_match){.turns = 8, .frames = 5, .faster = 12});
    field_against_rival(field_with_horde, &rival_bullet,
                        (bench_match){.turns = 5, .frames = 5, .faster = 59});
}

void scene_terrain(void) {
    field_against_rival(field_with_terrain, &rival_embree,
                        (bench_match){.turns = 8, .frames = 5, .faster = 2});
    field_against_rival(field_with_terrain, &rival_bullet,
                        (bench_match){.turns = 5, .frames = 5, .faster = 10.4});
}
