// Fills worlds with free bullets or with attacks.
#include "swarms.h"

pattern_layers layers_of_1024(void) {
    return (pattern_layers){{bw_layer_rotate(BW_AXIS_Z, 0.3), bw_layer_ring(8, 6.0, 3.0),
                             bw_layer_rotate(BW_AXIS_Z, -0.7), bw_layer_ring(8, 3.0, 0.5),
                             bw_layer_rotate(BW_AXIS_Z, 2.0), bw_layer_ring(16, 1.0, 0.1)},
                            .count = 6,
                            .bullets = 1024};
}

pattern_layers layers_of_12(void) {
    return (pattern_layers){{bw_layer_rotate(BW_AXIS_Z, 0.3), bw_layer_ring(3, 1.0, 5.0),
                             bw_layer_rotate(BW_AXIS_Z, -3.0), bw_layer_ring(4, 0.6, 0.0)},
                            .count = 4,
                            .bullets = 12};
}

/// The next of a series of attacks, anywhere in the cube and turned any way, up to 5 s old.
static bw_fire_def scattered_attack(rng *random) {
    bw_fire_def def = bw_fire_def_default();
    def.transform = random_transform(random, FIELD_EXTENT);
    def.age = random_between(random, 0, 5);
    return def;
}

field_stage open_free_swarm(uint32_t bullets) {
    return field_stage_open(field_with_spheres(bullets, false), stage_def(bullets), BULLET_RADIUS);
}

field_stage open_tree_swarm(const pattern_layers *pattern, uint32_t capacity) {
    field_stage ours =
        field_stage_open(field_with_spheres(0, false), stage_def(capacity), BULLET_RADIUS);
    bw_world *world = ours.stage.world;
    const bw_pattern_id id = bw_pattern_create(world, ours.type, pattern->layers, pattern->count);
    rng random = {2};
    for (uint32_t i = 0; i < capacity / pattern->bullets; i++) {
        const bw_fire_def def = scattered_attack(&random);
        bw_attack_fire(world, id, &def);
    }
    return ours;
}
