// Gathers a frame's drawing, and hands it to OpenGL: the backdrop, solids, lights, then the HUD.
#include "canvas.h"

#include "film.h"
#include "font.h"

#include <SDL.h>
#include <bulletweave/world.h>
#include <stdlib.h>
#include <string.h>

/// The uniform block of shaders/common.glsl.
typedef struct frame_block {
    mat4s view, projection;
    vec4s eye, up, zenith, horizon, clouds, grid, planet, planet_color, screen;
} frame_block;

typedef struct glow {
    float matrix[16];
    rgba color;
} glow;

/// One indirect draw call, of the GPU's bullets.
typedef struct batch {
    GLuint buffer;
    uint32_t color;
    GLuint commands; ///< A buffer of indirect draw commands that gives the range to draw.
    size_t offset;   ///< Of that command in the buffer.
} batch;

/// Ribbons, lines and the HUD share the layout of the library's trails.
typedef bw_trail_vertex vertex;

struct canvas {
    film film;
    font font;
    solids solids;
    GLuint backdrop_program, glow_program, ribbon_program, hud_program;
    GLuint glow_array, ribbon_array;
    GLuint frame_buffer, bullet_buffer, scratch_buffer, trail_buffer, index_buffer;
    list batches, glows, ribbons, lines, hud;
    GLsizei trail_indices, bullet_count;
    camera eye;
    backdrop behind;
    int width, height;
    bool coarse;
};

canvas *canvas_create(bool coarse) {
    canvas *c = allocate(sizeof *c);
    c->coarse = coarse;
    c->film = film_create(coarse ? 0 : 4);
    font_load(&c->font);
    c->solids = solids_create();
    c->backdrop_program = gl_program("backdrop");
    c->glow_program = gl_program("glow");
    c->ribbon_program = gl_program("ribbon");
    c->hud_program = gl_program("hud");
    glGenVertexArrays(1, &c->glow_array);
    glGenVertexArrays(1, &c->ribbon_array);
    glGenBuffers(1, &c->frame_buffer);
    glGenBuffers(1, &c->bullet_buffer);
    glGenBuffers(1, &c->scratch_buffer);
    glGenBuffers(1, &c->trail_buffer);
    glGenBuffers(1, &c->index_buffer);
    return c;
}

void canvas_destroy(canvas *c) {
    solids_destroy(&c->solids);
    free(c->batches.items);
    free(c->glows.items);
    free(c->ribbons.items);
    free(c->lines.items);
    free(c->hud.items);
    free(c);
}

static vec4s linear_color(uint32_t color, float w) {
    const rgba bytes = rgba_of(color);
    return (vec4s){{powf((float)bytes.r / 255, 2.2f), powf((float)bytes.g / 255, 2.2f),
                    powf((float)bytes.b / 255, 2.2f), w}};
}

void canvas_begin(canvas *c, int width, int height, const camera *eye, const backdrop *behind) {
    c->eye = *eye;
    c->behind = *behind;
    c->behind.gloss = c->coarse ? 0 : behind->gloss;
    c->width = SDL_max(width, 2);
    c->height = SDL_max(height, 2);
}

const camera *canvas_camera(const canvas *c) {
    return &c->eye;
}

double draw_bullets(canvas *c, bw_world *world, bw_vec3 observer_velocity) {
    const size_t capacity = bw_world_stats(world).bullets + bw_world_stats(world).fading + 1;
    const size_t size = capacity * sizeof(glow);
    gl_upload(GL_ARRAY_BUFFER, c->bullet_buffer, NULL, size);
    void *matrices = glMapBufferRange(GL_ARRAY_BUFFER, 0, (GLsizeiptr)size,
                                      GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (matrices == NULL) {
        fail("OpenGL", "no memory for the bullets' matrices");
    }
    bw_view view = bw_view_default();
    view.stride = sizeof(glow);
    view.color_offset = offsetof(glow, color);
    view.camera = c->eye.position;
    view.observer_velocity = observer_velocity;
    const uint64_t start = SDL_GetPerformanceCounter();
    const size_t count = bw_world_write_instances(world, &view, matrices, capacity);
    const uint64_t ticks = SDL_GetPerformanceCounter() - start;
    glUnmapBuffer(GL_ARRAY_BUFFER);
    c->bullet_count = (GLsizei)count;
    return 1e3 * (double)ticks / (double)SDL_GetPerformanceFrequency();
}

void draw_bullet_command(canvas *c, GLuint matrices, GLuint commands, size_t offset,
                         uint32_t color) {
    batch *added = list_add(&c->batches, 1, sizeof *added);
    *added = (batch){.buffer = matrices, .color = color, .commands = commands, .offset = offset};
}

void draw_trails(canvas *c, const bw_trail_mesh *mesh, const bw_trail_stats *written) {
    glBindVertexArray(c->ribbon_array);
    gl_upload(GL_ARRAY_BUFFER, c->trail_buffer, mesh->vertices, written->vertices * sizeof(vertex));
    gl_upload(GL_ELEMENT_ARRAY_BUFFER, c->index_buffer, mesh->indices,
              written->indices * sizeof(uint32_t));
    c->trail_indices = (GLsizei)written->indices;
}

static mat4s matrix_of(bw_transform pose, bw_vec3 size) {
    mat4s matrix = glms_quat_mat4(quat_to_glm(pose.rotation));
    matrix.col[3] = glms_vec4(to_glm(pose.position), 1);
    return glms_scale(matrix, to_glm(size));
}

void draw_solid(canvas *c, solid_shape shape, bw_transform pose, bw_vec3 size, paint colors) {
    const mat4s matrix = matrix_of(pose, size);
    solids_add(&c->solids, shape, (const float *)&matrix, colors);
}

void draw_solids(canvas *c, solid_shape shape, const float *matrices, size_t count, bw_vec3 size,
                 paint colors) {
    for (size_t i = 0; i < count; i++) {
        mat4s matrix;
        memcpy(&matrix, matrices + 16 * i, sizeof matrix);
        matrix = glms_scale(matrix, to_glm(size));
        solids_add(&c->solids, shape, (const float *)&matrix, colors);
    }
}

void draw_glow(canvas *c, bw_vec3 position, float radius, bw_vec3 streak, uint32_t color) {
    const bw_vec3 size = v3(radius + v3_length(streak), radius, radius);
    const mat4s matrix = matrix_of(pose_facing(position, streak), size);
    glow *added = list_add(&c->glows, 1, sizeof *added);
    memcpy(added->matrix, &matrix, sizeof added->matrix);
    added->color = rgba_of(color);
}

static vertex vertex_at(bw_vec3 position, float across, uint32_t color) {
    const rgba bytes = rgba_of(color);
    return (vertex){position, 0, across, {bytes.r, bytes.g, bytes.b, bytes.a}};
}

/// Adds the two triangles of a quad. Its corners are the two at one end, then the two at the other.
static const int quad_corners[6] = {0, 1, 2, 2, 1, 3};

static void add_quad(list *to, const bw_vec3 corners[4], float last_v, uint32_t color) {
    vertex *quad = list_add(to, 6, sizeof *quad);
    for (int i = 0; i < 6; i++) {
        quad[i] = vertex_at(corners[quad_corners[i]], last_v * (float)(quad_corners[i] % 2), color);
    }
}

/// Writes the two edges of a band of light through `point`, which faces the camera and is never
/// thinner than about a pixel.
static void find_edges(const canvas *c, bw_vec3 point, bw_vec3 along, float reach,
                       bw_vec3 edges[2]) {
    const bw_vec3 sight = v3_sub(c->eye.position, point);
    const bw_vec3 side = v3_unit(v3_cross(along, sight));
    reach = fmaxf(reach, 1.5f * c->eye.field_of_view * v3_length(sight) / (float)c->height);
    edges[0] = v3_along(point, side, -reach);
    edges[1] = v3_along(point, side, reach);
}

void draw_beam(canvas *c, bw_vec3 from, bw_vec3 to, float radius, uint32_t color) {
    const float reach = 2 * radius; // The light fades toward the edges.
    bw_vec3 corners[4];
    find_edges(c, from, v3_sub(to, from), reach, corners);
    find_edges(c, to, v3_sub(to, from), reach, corners + 2);
    add_quad(&c->ribbons, corners, 1, color);
}

void draw_ring(canvas *c, bw_transform pose, float radius, float width, uint32_t color) {
    enum { SEGMENTS = 64 };
    bw_vec3 edges[2 * (SEGMENTS + 1)];
    for (int i = 0; i <= SEGMENTS; i++) {
        const bw_vec3 spoke = v3_scale(v3_polar(TAU * (float)i / SEGMENTS, 0), radius);
        const bw_vec3 along = v3_sub(pose_point(pose, v3(-spoke.y, spoke.x, 0)), pose.position);
        find_edges(c, pose_point(pose, spoke), along, width, edges + 2 * i);
    }
    for (int i = 0; i < SEGMENTS; i++) {
        add_quad(&c->ribbons, edges + 2 * i, 1, color);
    }
}

void draw_line(canvas *c, bw_vec3 from, bw_vec3 to, uint32_t color) {
    vertex *ends = list_add(&c->lines, 2, sizeof *ends);
    ends[0] = vertex_at(from, 0.75f, color);
    ends[1] = vertex_at(to, 0.75f, color);
}

float hud_width(const canvas *c) {
    return HUD_HEIGHT * (float)c->width / (float)c->height;
}

void hud_rect(canvas *c, float x, float y, float width, float height, uint32_t color) {
    const bw_vec3 corners[4] = {v3(x, y, 0), v3(x, y + height, 0), v3(x + width, y, 0),
                                v3(x + width, y + height, 0)};
    add_quad(&c->hud, corners, 0, color);
}

void hud_bar(canvas *c, float x, float y, float width, float share, uint32_t color) {
    hud_rect(c, x - 2, y - 2, width + 4, 10, 0x05060CB0);
    hud_rect(c, x, y, width, 6, faded(color, 0.2f));
    hud_rect(c, x, y, width * glm_clamp_zo(share), 6, color);
}

static void add_letter(canvas *c, const stbtt_aligned_quad *q, float x, float y, uint32_t color) {
    hud_rect(c, x + q->x0, y + q->y0, q->x1 - q->x0, q->y1 - q->y0, color);
    vertex *added = (vertex *)c->hud.items + c->hud.count - 6;
    for (int i = 0; i < 6; i++) {
        added[i].u = quad_corners[i] / 2 ? q->s1 : q->s0;
        added[i].v = quad_corners[i] % 2 ? q->t1 : q->t0;
    }
}

void hud_text(canvas *c, float x, float y, float scale, float align, uint32_t color,
              const char *text) {
    stbtt_aligned_quad quads[200];
    const size_t count = font_lay_out(&c->font, text, 5 + 8 * scale, quads, SDL_arraysize(quads));
    const float left = x - align * (count > 0 ? quads[count - 1].x1 : 0);
    for (size_t i = 0; i < count; i++) {
        add_letter(c, &quads[i], left + 1, y - 1, faded(color & 0xFFu, 0.8f));
        add_letter(c, &quads[i], left, y - 2, color);
    }
}

void hud_banner(canvas *c, const char *headline, const char *detail) {
    hud_rect(c, 0, 290, hud_width(c), 120, 0x05060CB0);
    hud_text(c, hud_width(c) / 2, 312, 5, 0.5f, 0xFFFFFFFF, headline);
    hud_text(c, hud_width(c) / 2, 372, 2, 0.5f, 0xB8C4E0FF, detail);
}

static void use_vertices(const canvas *c, GLuint program, GLuint buffer) {
    glUseProgram(program);
    glBindVertexArray(c->ribbon_array);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    gl_attribute(0, 3, GL_FLOAT, sizeof(vertex), offsetof(vertex, position));
    gl_attribute(1, 2, GL_FLOAT, sizeof(vertex), offsetof(vertex, u));
    gl_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(vertex), offsetof(vertex, color));
}

static void render_vertices(const canvas *c, GLuint program, GLenum mode, const list *vertices) {
    use_vertices(c, program, c->scratch_buffer);
    gl_upload(GL_ARRAY_BUFFER, c->scratch_buffer, vertices->items,
              vertices->count * sizeof(vertex));
    glDrawArrays(mode, 0, (GLsizei)vertices->count);
}

static void render_ribbons(const canvas *c) {
    if (c->trail_indices > 0) {
        use_vertices(c, c->ribbon_program, c->trail_buffer);
        glDrawElements(GL_TRIANGLES, c->trail_indices, GL_UNSIGNED_INT, NULL);
    }
    render_vertices(c, c->ribbon_program, GL_TRIANGLES, &c->ribbons);
}

/// Draws from the array buffer that is bound.
static void render_glows(GLsizei count) {
    gl_matrix_attribute(sizeof(glow), 0);
    gl_attribute(4, 4, GL_UNSIGNED_BYTE, sizeof(glow), offsetof(glow, color));
    glVertexAttribDivisor(4, 1);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
}

// Bullets go last, so that no spark hides one.
static void render_glows_and_bullets(const canvas *c) {
    const GLint opacity = glGetUniformLocation(c->glow_program, "opacity");
    glUseProgram(c->glow_program);
    glBindVertexArray(c->glow_array);

    glUniform1f(opacity, 0);
    gl_upload(GL_ARRAY_BUFFER, c->scratch_buffer, c->glows.items, c->glows.count * sizeof(glow));
    render_glows((GLsizei)c->glows.count);

    glUniform1f(opacity, 1);
    glBindBuffer(GL_ARRAY_BUFFER, c->bullet_buffer);
    render_glows(c->bullet_count);
    const batch *batches = c->batches.items;
    for (size_t i = 0; i < c->batches.count; i++) {
        glBindBuffer(GL_ARRAY_BUFFER, batches[i].buffer);
        gl_matrix_attribute(sizeof(float[16]), 0);
        gl_constant_color(4, batches[i].color);
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, batches[i].commands);
        glDrawArraysIndirect(GL_TRIANGLE_STRIP, (const void *)batches[i].offset);
    }
}

static void blend_premultiplied(void) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

/// Tells the shaders where the camera is, or its image in the floor.
static void use_camera(const canvas *c, bool mirrored) {
    const backdrop *behind = &c->behind;
    const mat4s mirror = glms_scale_make((vec3s){{1, 1, mirrored ? -1 : 1}});
    const float pixel = 2 * tanf(c->eye.field_of_view / 2) / (float)c->film.height;
    const frame_block frame = {
        .view = glms_mat4_mul(camera_view(&c->eye), mirror),
        .projection = camera_projection(&c->eye, hud_width(c) / HUD_HEIGHT),
        .eye = glms_mat4_mulv(mirror, glms_vec4(to_glm(c->eye.position), pixel)),
        .up = glms_vec4(to_glm(behind->up), behind->fog),
        .zenith = linear_color(behind->zenith, behind->stars),
        .horizon = linear_color(behind->horizon, behind->gloss),
        .clouds = linear_color(behind->clouds, 0),
        .grid = linear_color(behind->grid, behind->grid_spacing),
        .planet = glms_vec4(to_glm(v3_unit(behind->planet)), behind->planet_size),
        .planet_color = linear_color(behind->planet_color, 0),
        .screen = {{hud_width(c), HUD_HEIGHT, 0, 0}},
    };
    gl_upload(GL_UNIFORM_BUFFER, c->frame_buffer, &frame, sizeof frame);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, c->frame_buffer);
}

static void render_things(const canvas *c) {
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDisable(GL_BLEND);
    solids_render(&c->solids);

    glDepthMask(GL_FALSE);
    blend_premultiplied();
    render_ribbons(c);
    render_glows_and_bullets(c);
    glDisable(GL_DEPTH_TEST);
}

void canvas_end(canvas *c) {
    const int shrink = c->coarse ? 2 : 1;
    film_begin(&c->film, c->width / shrink, c->height / shrink);
    // The backdrop's floor lets some of the mirror image through.
    if (c->behind.gloss > 0) {
        use_camera(c, true);
        render_things(c);
    }
    use_camera(c, false);
    glUseProgram(c->backdrop_program);
    glBindVertexArray(c->film.vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    render_things(c);
    render_vertices(c, c->ribbon_program, GL_LINES, &c->lines);

    film_present(&c->film, c->width, c->height);
    blend_premultiplied();
    glBindTexture(GL_TEXTURE_2D, c->font.texture);
    render_vertices(c, c->hud_program, GL_TRIANGLES, &c->hud);

    solids_clear(&c->solids);
    c->batches.count = c->glows.count = c->ribbons.count = c->lines.count = c->hud.count = 0;
    c->trail_indices = c->bullet_count = 0;
}
