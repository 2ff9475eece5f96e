// Draws trails and beams, as one mesh of ribbons for each.
#include "ribbons.h"
#include "looks.h"

#include <string.h>

/// Shares of a beam's radius, and the half-width of a beam that has none.
#define CORE_WIDTH 0.45f
#define WARNING_WIDTH 0.3f
#define THINNEST 0.03f

typedef struct triangles {
    bw_trail_vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
} triangles;

void ribbons_open(ribbons *self, draw_canvas *canvas) {
    gd_keep(&self->mesh, gd_new("ArrayMesh"));
    gd_keep(&self->node, canvas_add(canvas, "MeshInstance"));
    gd_set(self->node, "mesh", self->mesh);
    gd_set(self->node, "visible", gd_bool(false));
    self->is_shown = false;
}

void ribbons_release(ribbons *self) {
    gd_keep(&self->node, GD_NULL);
    gd_keep(&self->mesh, GD_NULL);
    gd_keep(&self->material, GD_NULL);
}

static void upload(gd_value mesh, const triangles *given) {
    const gd_value positions = gd_sized(GD(PACKED_VECTOR3_ARRAY), given->vertex_count);
    const gd_value uvs = gd_sized(GD(PACKED_VECTOR2_ARRAY), given->vertex_count);
    const gd_value colors = gd_sized(GD(PACKED_COLOR_ARRAY), given->vertex_count);
    const gd_value indices = gd_sized(GD(PACKED_INT32_ARRAY), given->index_count);
    bw_vec3 *position = gd_items(positions);
    float *uv = gd_items(uvs);
    float *color = gd_items(colors);
    for (uint32_t i = 0; i < given->vertex_count; i++) {
        const bw_trail_vertex *vertex = &given->vertices[i];
        *position++ = vertex->position;
        *uv++ = vertex->u;
        *uv++ = vertex->v;
        for (size_t channel = 0; channel < 4; channel++) {
            *color++ = (float)vertex->color[channel] / 255.0f;
        }
    }
    memcpy(gd_items(indices), given->indices, given->index_count * sizeof(uint32_t));
    add_triangles(mesh, positions, uvs, colors, indices);
}

static void show(ribbons *self, draw_canvas *canvas, gd_value material, const triangles *given) {
    const bool is_shown = given->index_count > 0;
    if (!is_shown && !self->is_shown) {
        return;
    }
    if (!self->is_shown || gd_to_object(material) != gd_to_object(self->material)) {
        gd_keep(&self->material, material);
        canvas_paint(canvas, self->node,
                     gd_true(material) ? material : canvas_material(canvas, FINISH_RIBBON, false));
    }
    self->is_shown = is_shown;
    gd_set(self->node, "visible", gd_bool(is_shown));
    gd_call(self->mesh, "clear_surfaces");
    if (is_shown) {
        upload(self->mesh, given);
    }
}

static uint32_t to_rgba(gd_value color) {
    return (uint32_t)gd_to_int(gd_call(gd_call(color, "clamp"), "to_rgba32"));
}

void style_trails(const simulation *sim, gd_value looks) {
    for (uint32_t i = 0; i < bw_trails_def_default().max_styles; i++) {
        const trail_look *look = gd_instance_of(gd_at(looks, i), &trail_look_class);
        bw_trail_style style = bw_trail_style_default();
        if (look) {
            style.lifetime = (float)gd_to_float(look->lifetime);
            style.spacing = (float)gd_to_float(look->spacing);
            style.head_width = (float)gd_to_float(look->head_width);
            style.tail_width = (float)gd_to_float(look->tail_width);
            style.head_color = to_rgba(look->head_color);
            style.tail_color = to_rgba(look->tail_color);
        }
        bw_trails_set_style(sim->trails, i + 1, &style);
    }
}

void draw_trails(ribbons *self, draw_canvas *canvas, const simulation *sim, gd_value material,
                 bw_vec3 camera) {
    bw_trail_mesh mesh = bw_trail_mesh_default();
    bw_trail_stats stats = {0};
    if (bw_trails_stats(sim->trails).trails > 0) {
        mesh.camera = camera;
        mesh.flat = canvas->is_2d;
        bw_trails_update(sim->trails, 0.0, &mesh); // With no room, it only measures.
        stats = bw_trails_stats(sim->trails);
        mesh.vertex_capacity = stats.vertices_needed;
        mesh.index_capacity = stats.indices_needed;
        mesh.vertices = gd_scratch(mesh.vertex_capacity, sizeof *mesh.vertices);
        mesh.indices = gd_scratch(mesh.index_capacity, sizeof *mesh.indices);
        bw_trails_update(sim->trails, 0.0, &mesh);
        stats = bw_trails_stats(sim->trails);
    }
    show(self, canvas, material,
         &(triangles){mesh.vertices, mesh.indices, stats.vertices, stats.indices});
}

typedef struct beam_path {
    bw_vec3 points[BW_MAX_BEAM_POINTS];
    vec3s sides[BW_MAX_BEAM_POINTS]; ///< Of unit length, across the ribbon.
    uint32_t count;
} beam_path;

static void find_sides(beam_path *path, const bw_vec3 *camera) {
    for (uint32_t i = 0; i < path->count; i++) {
        const vec3s ahead = glms_vec3_sub(from_bw(path->points[i + (i + 1 < path->count)]),
                                          from_bw(path->points[i - (i > 0)]));
        const vec3s facing =
            camera ? glms_vec3_sub(from_bw(*camera), from_bw(path->points[i])) : GLMS_ZUP;
        path->sides[i] = glms_vec3_normalize(glms_vec3_cross(facing, ahead));
    }
}

static void add_ribbon(triangles *out, const beam_path *path, float half_width, uint32_t color) {
    static const uint32_t corners[] = {0, 1, 2, 2, 1, 3};
    for (uint32_t i = 0; i < path->count; i++) {
        for (size_t k = 0; i + 1 < path->count && k < GD_COUNT(corners); k++) {
            out->indices[out->index_count++] = out->vertex_count + corners[k];
        }
        for (int edge = 0; edge < 2; edge++) {
            const vec3s aside = glms_vec3_scale(path->sides[i], edge ? half_width : -half_width);
            out->vertices[out->vertex_count++] =
                (bw_trail_vertex){to_bw(glms_vec3_add(from_bw(path->points[i]), aside)),
                                  (float)i / (float)(path->count - 1),
                                  (float)edge,
                                  {(uint8_t)(color >> 24), (uint8_t)(color >> 16),
                                   (uint8_t)(color >> 8), (uint8_t)color}};
        }
    }
}

/// A warning is thin and faint. A burning beam has a white core, unless the user's material draws
/// it.
static void add_beam(triangles *out, const beam_path *path, const bw_beam_state *beam,
                     bool has_core) {
    const float radius = glm_max(beam->def.radius, THINNEST);
    const uint32_t color = beam->def.color;
    if (!beam->burning) {
        add_ribbon(out, path, glm_max(radius * WARNING_WIDTH, THINNEST),
                   (color & 0xFFFFFF00u) | (color & 0xFFu) / 2);
        return;
    }
    add_ribbon(out, path, radius, color);
    if (has_core) {
        add_ribbon(out, path, radius * CORE_WIDTH, color | 0xFFFFFF00u);
    }
}

void draw_beams(ribbons *self, draw_canvas *canvas, const simulation *sim, gd_value material,
                bw_vec3 camera) {
    const size_t count = bw_beams_list(sim->world, NULL, 0);
    bw_beam_id *beams = gd_scratch(count, sizeof *beams);
    bw_beams_list(sim->world, beams, count);
    const size_t most_points = count * 2 * BW_MAX_BEAM_POINTS;
    triangles out = {.vertices = gd_scratch(2 * most_points, sizeof *out.vertices),
                     .indices = gd_scratch(6 * most_points, sizeof *out.indices)};
    for (size_t i = 0; i < count; i++) {
        bw_beam_state beam;
        beam_path path;
        bw_beam_get(sim->world, beams[i], &beam);
        path.count =
            (uint32_t)bw_beam_points(sim->world, beams[i], path.points, BW_MAX_BEAM_POINTS);
        find_sides(&path, canvas->is_2d ? NULL : &camera);
        add_beam(&out, &path, &beam, !gd_true(material));
    }
    show(self, canvas, material, &out);
}
