// The built-in shaders, and the nodes and meshes that bullets and ribbons are drawn with.
//
// The shaders are text here, since an export of selected scenes would leave out files of their own.
#include "materials.h"

static const char common[] =
    "uniform vec4 tint = vec4(1.0);\n"
    "uniform bool has_colors = false;\n"
    "uniform sampler2D sprite : source_color, repeat_disable;\n"
    "uniform vec2 frames = vec2(1.0);\n"
    "uniform float rate = 0.0;\n"
    "vec2 frame_uv(vec2 uv, float age) {\n"
    "    int frame = int(age * rate) % int(frames.x * frames.y);\n"
    "    return (uv + vec2(ivec2(frame % int(frames.x), frame / int(frames.x)))) / frames;\n"
    "}\n"
    "vec4 paint(vec4 own) { return has_colors ? own * tint : tint; }\n"
    "vec3 ball(vec4 c, float depth) { return mix(c.rgb, vec3(1), smoothstep(0.75, 0.95, depth)); "
    "}\n"
    "float edge(vec2 uv) { return smoothstep(0.0, 0.25, min(uv.y, 1.0 - uv.y)); }\n"
    "vec3 decode(vec3 color, bool is_srgb) { return is_srgb ? color : pow(color, vec3(2.2)); }\n";

#define PLAY_FRAMES "void vertex() { UV = frame_uv(UV, INSTANCE_CUSTOM.x); }\n"

static const char *const shaders_2d[FINISH_COUNT] = {
    [FINISH_SPRITE] = PLAY_FRAMES "void fragment() { COLOR *= tint; }\n",
    [FINISH_BALL] = "void fragment() {\n"
                    "    float r = length(UV * 2.0 - 1.0);\n"
                    "    float inside = clamp((1.0 - r) / fwidth(r), 0.0, 1.0);\n"
                    "    vec4 c = COLOR * tint;\n"
                    "    COLOR = vec4(ball(c, sqrt(max(1.0 - r * r, 0.0))), c.a * inside);\n"
                    "}\n",
    [FINISH_RIBBON] = "void fragment() { COLOR.a *= edge(UV); }\n",
};

static const char *const shaders_3d[FINISH_COUNT] = {
    [FINISH_SPRITE] =
        PLAY_FRAMES "void fragment() {\n"
                    "    vec4 texel = texture(sprite, UV);\n"
                    "    ALBEDO = texel.rgb * decode(paint(COLOR).rgb, OUTPUT_IS_SRGB);\n"
                    "    ALPHA = texel.a * paint(COLOR).a;\n"
                    "}\n",
    // A ball hides what is behind it, so it fades by dropping pixels.
    [FINISH_BALL] =
        "void fragment() {\n"
        "    float noise = fract(dot(floor(FRAGCOORD.xy), vec2(0.7548777, 0.5698403)));\n"
        "    if (has_colors && COLOR.a <= 0.999 * noise) { discard; }\n"
        "    float depth = abs(dot(normalize(NORMAL), VIEW));\n"
        "    ALBEDO = decode(ball(paint(COLOR), depth), OUTPUT_IS_SRGB);\n"
        "    ALPHA = tint.a;\n"
        "}\n",
    [FINISH_RIBBON] = "void fragment() {\n"
                      "    ALBEDO = decode(COLOR.rgb, OUTPUT_IS_SRGB);\n"
                      "    ALPHA = COLOR.a * edge(UV);\n"
                      "}\n",
};

/// Instances are not sorted, so solid bullets hide each other by depth.
static const char *modes_3d(surface_finish finish, bool is_additive) {
    if (finish != FINISH_BALL) {
        return ", cull_disabled";
    }
    return is_additive ? "" : ", depth_draw_always";
}

gd_value canvas_material(draw_canvas *self, surface_finish finish, bool is_additive) {
    gd_value *shader = &self->shaders[finish][is_additive];
    if (!gd_true(*shader)) {
        gd_keep(shader, gd_new("Shader"));
        gd_set(*shader, "code",
               gd_string(gd_format("shader_type %s;\nrender_mode unshaded, blend_%s%s;\n%s%s",
                                   self->is_2d ? "canvas_item" : "spatial",
                                   is_additive ? "add" : "mix",
                                   self->is_2d ? "" : modes_3d(finish, is_additive), common,
                                   (self->is_2d ? shaders_2d : shaders_3d)[finish])));
    }
    const gd_value material = gd_new("ShaderMaterial");
    gd_set(material, "shader", *shader);
    return material;
}

gd_value canvas_add(const draw_canvas *self, const char *kind) {
    enum { INTERPOLATION_OFF = 2, SHADOWS_OFF = 0 };
    const gd_value node = gd_new(gd_format("%s%s", kind, self->is_2d ? "2D" : "3D"));
    // Instances change places from frame to frame, so the engine must not blend between buffers.
    gd_set(node, "physics_interpolation_mode", gd_int(INTERPOLATION_OFF));
    if (!self->is_2d) {
        gd_set(node, "cast_shadow", gd_int(SHADOWS_OFF));
    }
    GD_CALL(self->root, "add_child", node);
    return node;
}

void canvas_paint(const draw_canvas *self, gd_value node, gd_value material) {
    GD_CALL(node, self->is_2d ? "set_material" : "set_material_override", material);
}

void canvas_release(draw_canvas *self) {
    gd_keep(&self->root, GD_NULL);
    for (size_t i = 0; i < FINISH_COUNT; i++) {
        gd_keep(&self->shaders[i][false], GD_NULL);
        gd_keep(&self->shaders[i][true], GD_NULL);
    }
}

void add_triangles(gd_value mesh, gd_value positions, gd_value uvs, gd_value colors,
                   gd_value indices) {
    enum { VERTEX = 0, COLOR = 3, UV = 4, INDEX = 12, ARRAY_COUNT = 13, TRIANGLES = 3 };
    const gd_value arrays[ARRAY_COUNT] = {
        [VERTEX] = positions, [COLOR] = colors, [UV] = uvs, [INDEX] = indices};
    GD_CALL(mesh, "add_surface_from_arrays", gd_int(TRIANGLES), gd_array(arrays, ARRAY_COUNT));
}
