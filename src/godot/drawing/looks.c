// The resources that say how bullets and trails are drawn.
#include "looks.h"

uint64_t looks_fingerprint(gd_value array) {
    const uint64_t odd = 0x9E3779B97F4A7C15u;
    uint64_t sum = 0;
    for (size_t i = 0, count = gd_size(array); i < count; i++) {
        const gd_instance *item = gd_instance_of(gd_at(array, i), NULL);
        sum = (sum + (item ? gd.object_get_instance_id(item->object) : 1)) * odd;
        sum = (sum + (item ? item->revision : 0)) * odd;
    }
    return sum;
}

static const gd_property look_properties[] = {
    {{"bullet", GD(STRING)},
     offsetof(bullet_look, bullet),
     "The name of the bullet in its attack file. If empty, this is the look of every bullet that "
     "has no other."},
    {{"color", GD(COLOR)},
     offsetof(bullet_look, color),
     "Multiplies the bullet's own [code]color[/code], which multiplies the texture.",
     {1, 1, 1, 1}},
    {{"additive", GD(BOOL)},
     offsetof(bullet_look, additive),
     "Whether it adds its light to what lies behind it."},
    {{"texture", GD(OBJECT), GD_HINT_RESOURCE, "Texture2D"},
     offsetof(bullet_look, texture),
     "A sprite whose nose points right. In 3D it lies flat in the pattern's plane, unless the "
     "bullet has [code]facing: camera[/code].",
     .group = "Sprite"},
    {{"texture_scale", GD(FLOAT), GD_HINT_RANGE, "0.1,8,0.01,or_greater"},
     offsetof(bullet_look, texture_scale),
     "How many times as large as the bullet's [code]size[/code] the sprite is.",
     {1}},
    {{"frames", GD(VECTOR2I)},
     offsetof(bullet_look, frames),
     "The columns and rows of a sprite sheet. Each bullet loops through them from its birth.",
     {1, 1}},
    {{"frames_per_second", GD(FLOAT), GD_HINT_RANGE, "0,60,0.1,or_greater"},
     offsetof(bullet_look, frames_per_second),
     "How fast the [member frames] play.",
     {10}},
    {{"mesh", GD(OBJECT), GD_HINT_RESOURCE, "Mesh"},
     offsetof(bullet_look, mesh),
     "A model of radius 1, which is scaled to the bullet's [code]size[/code]. Its nose points "
     "along -Z in 3D, and along +X in 2D. If it has materials, it keeps them.",
     .group = "Model"},
    {{"material", GD(OBJECT), GD_HINT_RESOURCE, "Material"},
     offsetof(bullet_look, material),
     "Replaces the built-in material, and with it colour, blending and frames. A shader finds the "
     "bullet's age, in seconds, in [code]INSTANCE_CUSTOM.x[/code]. If the bullet fades or its "
     "layers colour it, that colour is in [code]COLOR[/code]."},
    {{0}},
};

const gd_class look_class = {
    .name = "BulletweaveLook",
    .parent = "Resource",
    .brief = "How one type of bullet is drawn.",
    .help =
        "Put these in [member BulletweaveWorld2D.looks] or [member BulletweaveWorld3D.looks]. A "
        "bullet with no texture and no mesh is a ball in the colour that its file gives.",
    .size = sizeof(bullet_look),
    .properties = look_properties,
};

#define LENGTH GD(FLOAT), GD_HINT_RANGE, "0,2,0.01,or_greater"

static const gd_property trail_properties[] = {
    {{"lifetime", GD(FLOAT), GD_HINT_RANGE, "0.01,5,0.01,or_greater,suffix:s"},
     offsetof(trail_look, lifetime),
     "How long each point lasts.",
     {0.5}},
    {{"spacing", GD(FLOAT), GD_HINT_RANGE, "0.01,2,0.01,or_greater"},
     offsetof(trail_look, spacing),
     "The distance from one point to the next. A trail has at most 64.",
     {0.25}},
    {{"head_width", LENGTH}, offsetof(trail_look, head_width), "The width at the bullet.", {0.2}},
    {{"tail_width", LENGTH}, offsetof(trail_look, tail_width), "The width at the far end."},
    {{"head_color", GD(COLOR)},
     offsetof(trail_look, head_color),
     "The colour at the bullet.",
     {1, 1, 1, 1}},
    {{"tail_color", GD(COLOR)},
     offsetof(trail_look, tail_color),
     "The colour at the far end.",
     {1, 1, 1, 0}},
    {{0}},
};

const gd_class trail_look_class = {
    .name = "BulletweaveTrail",
    .parent = "Resource",
    .brief = "How the ribbon behind a bullet is drawn.",
    .help =
        "A bullet with [code]trail: 1[/code] gets the first of its world's [code]trails[/code]. "
        "Lengths are in the units of attack files.",
    .size = sizeof(trail_look),
    .properties = trail_properties,
};
