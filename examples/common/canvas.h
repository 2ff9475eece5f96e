// All the drawing that the examples do. Colours are 0xRRGGBBAA.
//
// A frame is canvas_begin, any draw_ and hud_ calls in any order, and canvas_end.
#ifndef SHELL_CANVAS_H
#define SHELL_CANVAS_H

#include "camera.h"
#include "solids.h"

#include <bulletweave/instances.h>
#include <bulletweave/trails.h>

/// The HUD is this many units high in any window, with y downward.
#define HUD_HEIGHT 720.0f

typedef struct canvas canvas;

/// What lies behind everything else.
typedef struct backdrop {
    uint32_t zenith, horizon, clouds, grid, planet_color;
    bw_vec3 up;
    bw_vec3 planet;     ///< The direction in which it hangs.
    float planet_size;  ///< Its radius over its distance; 0 is no planet.
    float stars;        ///< Their brightness.
    float fog;          ///< One over the distance at which things fade into the horizon.
    float grid_spacing; ///< Of a floor through the origin; 0 is no floor.
    float gloss;        ///< The share of light that the floor mirrors at a glance. It needs Z up.
} backdrop;

/// Needs a current OpenGL 3.3 context. A `coarse` canvas draws the scene at half the size,
/// without multisampling or reflections, which keeps a software renderer playable.
canvas *canvas_create(bool coarse);
void canvas_destroy(canvas *c);

void canvas_begin(canvas *c, int width, int height, const camera *eye, const backdrop *behind);
void canvas_end(canvas *c);

/// The camera of this frame.
const camera *canvas_camera(const canvas *c);

/// Has the world write its bullets straight into GPU memory, to be drawn with one call a type.
/// Returns the milliseconds that the writing took.
double draw_bullets(canvas *c, bw_world *world, bw_vec3 observer_velocity);

/// Draws bullets from packed 4x4 matrices, by the command at `offset` bytes. Needs OpenGL 4.3.
void draw_bullet_command(canvas *c, GLuint matrices, GLuint commands, size_t offset,
                         uint32_t color);

/// Draws the mesh that an update of trails wrote.
void draw_trails(canvas *c, const bw_trail_mesh *mesh, const bw_trail_stats *written);

/// A shape whose half-lengths are `size`.
void draw_solid(canvas *c, solid_shape shape, bw_transform pose, bw_vec3 size, paint colors);

/// A shape under each of `count` packed 4x4 matrices, first stretched by `size`.
void draw_solids(canvas *c, solid_shape shape, const float *matrices, size_t count, bw_vec3 size,
                 paint colors);

/// A soft light, drawn out by `streak` each way.
void draw_glow(canvas *c, bw_vec3 position, float radius, bw_vec3 streak, uint32_t color);

/// A bar of light.
void draw_beam(canvas *c, bw_vec3 from, bw_vec3 to, float radius, uint32_t color);

/// A hoop of light about the Z axis of `pose`.
void draw_ring(canvas *c, bw_transform pose, float radius, float width, uint32_t color);

/// A line one pixel wide, which nothing hides.
void draw_line(canvas *c, bw_vec3 from, bw_vec3 to, uint32_t color);

float hud_width(const canvas *c);
void hud_rect(canvas *c, float x, float y, float width, float height, uint32_t color);

/// A gauge that is filled to `share`.
void hud_bar(canvas *c, float x, float y, float width, float share, uint32_t color);

/// One line of UTF-8. A `scale` of 1 is small print, and 2 a heading. `align` is the share of its
/// width that lies left of `x`.
void hud_text(canvas *c, float x, float y, float scale, float align, uint32_t color,
              const char *text);

/// A headline and a smaller line across the middle of the screen.
void hud_banner(canvas *c, const char *headline, const char *detail);

#endif
