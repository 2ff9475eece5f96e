// Instance data for any renderer.
#ifndef BULLETWEAVE_INSTANCES_H
#define BULLETWEAVE_INSTANCES_H

#include <bulletweave/base.h>

BW_BEGIN_DECLS

/// The offset of an attribute that is not written.
#define BW_NO_ATTRIBUTE 0xFFFFFFFFu

/// The floats at the start of each instance. A matrix maps a sphere of radius 1 onto the bullet.
typedef enum bw_layout {
    BW_LAYOUT_4X4 = 0,    ///< 16 floats, column by column.
    BW_LAYOUT_3X4 = 1,    ///< 12 floats: the top three rows, row by row.
    BW_LAYOUT_2D = 2,     ///< 6 floats: the x and y of the X axis, the Y axis and the position.
    BW_LAYOUT_SPHERE = 3, ///< 4 floats: the position and the largest of the drawn half-lengths.
    BW_LAYOUT_2X4 = 4,    ///< 8 floats: the top two rows, as a 2D MultiMesh in Godot has them.
} bw_layout;

/// How an instance's red, green, blue and alpha are written. Alpha is not premultiplied.
typedef enum bw_color_format {
    BW_COLOR_BYTES = 0,  ///< Four bytes.
    BW_COLOR_FLOATS = 1, ///< Four floats, from 0 to 1.
} bw_color_format;

/// The half-space where dot(normal, p) + offset >= 0.
typedef struct bw_plane {
    bw_vec3 normal;
    float offset;
} bw_plane;

/// What to write, and for whom.
typedef struct bw_view {
    uint32_t layout; ///< A bw_layout.
    /// Bytes from one instance to the next, a multiple of 4; 0 means the layout's own size. Bytes
    /// that nothing is written to keep their contents.
    uint32_t stride;
    // Byte offsets within an instance, multiples of 4. Default BW_NO_ATTRIBUTE.
    uint32_t color_offset;     ///< Its layer's colour or its type's, with its fading.
    uint32_t age_offset;       ///< A float, in seconds.
    uint32_t id_offset;        ///< A bw_bullet_id.
    uint32_t user_data_offset; ///< A uint64_t.

    /// The moment to draw, from 0 at the start of the last step to 1, the default, at its end. A
    /// bullet that was born or teleported since that moment is drawn where that happened.
    float interpolation;
    bw_vec3 camera;            ///< Its position, for BW_FACING_CAMERA.
    bw_vec3 observer_velocity; ///< Subtracted from the velocity of stretched bullets.

    /// Within a type, draw in order of firing, so that overlapping sprites never swap. Without it
    /// free bullets come before those in trees. Either way, a bullet that has left its tree or
    /// changed type follows the free bullets that were there before it, and those that are
    /// fading out come first.
    bw_bool oldest_first;
    uint32_t plane_count; ///< Bullets wholly outside any of these planes are left out.
    bw_plane planes[6];
    uint32_t color_format; ///< A bw_color_format.
    uint32_t reserved[12];
} bw_view;

/// The instances of one bullet type, ready for one instanced draw call.
typedef struct bw_range {
    bw_bullet_type_id type;
    uint64_t user_data; ///< The type's.
    uint32_t first, count;
    uint32_t color; ///< The type's, as 0xRRGGBBAA.
    /// Whether its instances may have other colours: its type fades, or a layer has coloured some.
    bw_bool colors_vary;
    uint32_t reserved[2];
} bw_range;

/// The ranges of the last bw_world_write_instances.
typedef struct bw_ranges {
    const bw_range *items;
    size_t count;
} bw_ranges;

/// Packed 4x4 matrices of every active bullet, at the end of the last step.
BW_API bw_view bw_view_default(void);

/// Sets a view's planes from a column-major view-projection matrix. It suits depth ranges of -1 to
/// 1 and of 0 to 1 alike. Does nothing if either pointer is null.
BW_API void bw_view_set_frustum(bw_view *view, const float view_projection[16]);

/// Writes an instance for each active bullet, and each that is fading out, to `instances`, and
/// returns how many there are. They are grouped by type, in `draw_order`.
/// Only the first `capacity` are written, so a larger result is the capacity needed.
/// The buffer is aligned to 4 bytes and never read, so it may be mapped GPU memory. A null `view`
/// is the default. Uses the workers, and changes no simulation state.
BW_API size_t bw_world_write_instances(bw_world *world, const bw_view *view, void *instances,
                                       size_t capacity);

/// A range for each type of which the last call wrote any, valid until the next call. A type that
/// has been replaced gets a range for each version that is in flight.
BW_API bw_ranges bw_world_instance_ranges(const bw_world *world);

BW_END_DECLS

#endif
