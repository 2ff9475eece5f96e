// Lines that show what collision sees, for any renderer.
#ifndef BULLETWEAVE_DEBUG_H
#define BULLETWEAVE_DEBUG_H

#include <bulletweave/base.h>

BW_BEGIN_DECLS

/// What a line shows. The values are bits, so that they combine into a mask.
typedef enum bw_debug_kind {
    BW_DEBUG_SHAPES = 1,     ///< Of targets and parts; grey if disabled or broken.
    BW_DEBUG_BOUNDS = 2,     ///< Targets' bounding spheres and graze rings, and the world's bounds.
    BW_DEBUG_CANDIDATES = 4, ///< The last step's paths of bullets that came near to a target.
    BW_DEBUG_NORMALS = 8,    ///< Of the last step's hits.
    BW_DEBUG_BEAMS = 16,     ///< Their centre lines.
    BW_DEBUG_EMITTERS = 32,  ///< Their forward and up axes.
    BW_DEBUG_HITBOXES = 64,  ///< Of the bullets that are capsules.
    BW_DEBUG_FIELDS = 128,   ///< Their spheres and boxes.
    BW_DEBUG_ALL = 0x7FFFFFFF,
} bw_debug_kind;

/// A line in the world.
typedef struct bw_debug_line {
    bw_vec3 from, to;
    uint32_t color; ///< 0xRRGGBBAA.
    uint32_t kind;  ///< A bw_debug_kind.
} bw_debug_line;

/// Writes the lines whose kinds are in the mask `kinds` to `lines`, and returns how many there are.
/// Only the first `capacity` are written, so a larger result is the capacity needed. Changes no
/// simulation state.
BW_API size_t bw_world_write_debug_lines(bw_world *world, uint32_t kinds, bw_debug_line *lines,
                                         size_t capacity);

BW_END_DECLS

#endif
