// Prints the hash of a scene whose arithmetic fast-math would change, and whether NaN is refused.
#include <bulletweave/bulletweave.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void play(bw_world *world) {
    bw_target_def wall = bw_target_def_default();
    wall.shape = bw_shape_box(1, 40, 40);
    wall.transform = bw_transform_at(4.3f, 0, 0);
    wall.transform.rotation = bw_quat_from_axis_angle((bw_vec3){1, 2, 3}, 0.3);
    bw_target_create(world, &wall);

    bw_bullet_def grenade = bw_bullet_def_default();
    grenade.hurts = 0;
    grenade.stopped_by = BW_GROUP_ALL;
    grenade.bounce.count = 3;
    grenade.drag = 0.3f;
    grenade.acceleration.z = -9.8f;
    const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Y, 0.7), bw_layer_sphere(50, 0.3, 4.1),
                               bw_layer_rotate(BW_AXIS_Z, -3.3), bw_layer_ring(7, 0.6, 0.1)};
    const bw_bullet_type_id type = bw_bullet_type_create(world, &grenade);
    const bw_fire_def origin = bw_fire_def_default();
    bw_attack_fire(world, bw_pattern_create(world, type, layers, 4), &origin);
    for (int i = 0; i < 120; i++) {
        bw_world_step(world, 0.017);
    }
}

int main(void) {
    const bw_world_def def = bw_world_def_default();
    const size_t size = bw_world_memory_size(&def);
    void *memory = malloc(size);
    bw_world *world = bw_world_init(&def, memory, size);
    play(world);
    const uint32_t bullets = bw_world_stats(world).bullets;
    printf("%u bullets, hash %016llx\n", (unsigned)bullets,
           (unsigned long long)bw_world_hash(world));
    printf("a step of NaN gives %d\n", (int)bw_world_step(world, NAN));
    free(memory);
    return bullets > 0 ? 0 : 1;
}
