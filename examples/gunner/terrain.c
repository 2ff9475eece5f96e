// The hills that grenades roll down, and the mountains behind them.
#include "gunner.h"

#define STRIDE 6.0f
#define THICKNESS 12.0f

/// The height of the ground every STRIDE, centred on the field.
static const float heights[] = {-7,     -8,     -11, -14, -15, -13.5f, -11.5f, -13,
                                -15.5f, -15.5f, -13, -10, -9,  -8.5f,  -8};

enum { SLOPES = SDL_arraysize(heights) - 1 };

static bw_vec3 corner(int index) {
    return v3(STRIDE * ((float)index - SLOPES / 2.0f), heights[index], 0);
}

float terrain_height(float x) {
    const float place = glm_clamp(x / STRIDE + SLOPES / 2.0f, 0, SLOPES - 0.001f);
    const int index = (int)place;
    return glm_lerp(heights[index], heights[index + 1], place - (float)index);
}

// Capsules meet smoothly, so a grenade rolls from one slope to the next.
void terrain_create(bw_world *world) {
    const bw_vec3 down = v3(0, -0.5f, 0);
    bw_target_def def = bw_target_def_default();
    def.groups = bw_group_find(world, "ground");
    for (int i = 0; i < SLOPES; i++) {
        def.shape = bw_shape_capsule(v3_add(corner(i), down), v3_add(corner(i + 1), down), 0.5f);
        bw_target_create(world, &def);
    }
}

static void draw_mountains(canvas *c) {
    uint32_t seed = 3;
    for (int range = 0; range < 4; range++) {
        const float depth = 25 + 45 * (float)range;
        for (int i = -6; i <= 6; i++) {
            const float size = (1 + depth / 70) * random_between(&seed, 8, 15);
            const float x = (1 + depth / 70) * (11 * (float)i + random_between(&seed, -4, 4));
            const bw_transform pose = {v3(x, -(1 + depth / 70) * 22, -depth),
                                       bw_quat_from_axis_angle(v3(0, 1, 0), i + range)};
            draw_solid(c, SOLID_GEM, pose, v3(1.2f * size, size, 1.2f * size),
                       (paint){0x141028FF, 0x7050C004});
        }
    }
}

void terrain_draw(canvas *c) {
    draw_mountains(c);
    for (int i = 0; i < SLOPES; i++) {
        // A box that is sheared so that its top lies along the slope.
        const bw_vec3 half = v3_scale(v3_sub(corner(i + 1), corner(i)), 0.5f);
        const bw_vec3 top = v3_add(corner(i), half);
        const float matrix[4][4] = {{half.x, half.y, 0, 0},
                                    {0, THICKNESS / 2, 0, 0},
                                    {0, 0, 2, 0},
                                    {top.x, top.y - THICKNESS / 2, -2.05f, 1}};
        draw_solids(c, SOLID_BOX, &matrix[0][0], 1, v3(1, 1, 1), (paint){0x182448FF, 0x3890C00C});
        draw_beam(c, corner(i), corner(i + 1), 0.07f, 0x40D0E0E0);
    }
}
