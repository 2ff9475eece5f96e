// Turns a block of placed bullets into instances.
#ifndef BW_OUTPUT_INSTANCES_H
#define BW_OUTPUT_INSTANCES_H

#include "base/errors.h"
#include "bullets/motion.h"

#include <bulletweave/instances.h>

/// A block's bullets at the moment that is drawn. What a type's look does not need is null.
typedef struct bw_placed {
    bw_columns position;
    bw_columns velocity;
    const float *rotation[4]; ///< From a pattern's axes to the world; null for free bullets.
    /// Or else, for a flat block, each row's turn about the Z of the attack that owns it.
    const float *turns;
    const uint32_t *owners;
    const unsigned char *poses; ///< Each attack's bw_transform, a cache line after the one before.
    const float *scale;         ///< Null if all are 1.
    const float *age;           ///< Null if it is the time since `born`.
    const bw_ticks *born;
    const bw_record *records;
    /// If not null, `position` and `velocity` are those of parabolas at these moments.
    const double *anchor;
    /// If this is not null either, they start arcs, of which no velocity is needed.
    const float *length;
    bw_columns travel, last_velocity;
    const uint32_t *paced; ///< A mask of the arcs that have a `pace`; null if none has.
    const float *pace;
    bw_ticks moment;

    const uint32_t *has_look; ///< A mask of the rows that have a `color`; null if none has.
    const uint32_t *color;
    const float *appears; ///< For the same rows, the age at which they begin to fade in.
    const float *opacity; ///< If not null, it takes the place of fading in.
    bw_lookahead *ahead;
} bw_placed;

/// What is the same for every instance of one call.
typedef struct bw_instance_sink {
    bw_view view;      ///< With its stride filled in and its planes normalised.
    bw_vec3 axes[3];   ///< A pattern's axes in the host's.
    bool has_own_axes; ///< Whether those are not X, Y and Z.
    bool has_attributes;
    bool is_large; ///< Whether the bullets are too many to stay in the cache.
    bool streams;  ///< Whether they are whole vectors with no gaps, which bypass the cache.
    unsigned char *instances;
    size_t capacity;
} bw_instance_sink;

/// Checks a view and makes the sink for it.
bool bw_instance_sink_init(bw_instance_sink *sink, bw_errors *errors, const bw_view *view,
                           const bw_axes *axes, void *instances, size_t capacity);

/// Decides whether to stream, once the number of instances is known.
void bw_instance_sink_expect(bw_instance_sink *sink, size_t count);

/// Writes the rows of `mask`, from `first` up to `end`, that are in view, as the instances from
/// `index` on, as far as they fit. Returns how many are in view. At an index of SIZE_MAX it only
/// counts.
BW_KERNEL_DECLARE(uint32_t, bw_draw,
                  (const bw_instance_sink *sink, const bw_type *type, const bw_placed *placed,
                   const uint32_t *mask, uint32_t first, uint32_t end, size_t index));

/// Makes what bw_draw streamed visible to other threads. Each thread calls it when it is done.
BW_KERNEL_DECLARE(void, bw_draw_finish, (void));

/// Makes a velocity of `drift` + `rate` * (3 a - 4 b + c), for the positions a, b and c.
typedef struct bw_differencing {
    bw_vec3 drift;
    float rate;
    float rounding; ///< A difference below this share of a position is no motion.
} bw_differencing;

/// Writes such velocities to `out` from `first` on, in whole vectors and in floats, which will do
/// for drawing. It sets the bits of those that are at rest, or nearly, in `slow`.
BW_KERNEL_DECLARE(void, bw_draw_velocities,
                  (const bw_points samples[3], uint32_t count, bw_differencing how, bw_points *out,
                   uint32_t first, uint32_t slow[BW_BLOCK_WORDS]));

static inline bool bw_look_needs_velocity(const bw_type *type) {
    return type->def.facing == BW_FACING_VELOCITY || type->def.stretch > 0.0f;
}

static inline bool bw_look_needs_rotation(const bw_type *type) {
    return type->def.facing == BW_FACING_NODE && type->def.stretch == 0.0f;
}

static inline bool bw_look_spins(const bw_type *type) {
    return type->look.spin != 0.0f && type->def.stretch == 0.0f;
}

/// Whether it makes a difference to a view how a type's bullets are turned.
static inline bool bw_view_shows_turns(const bw_view *view, const bw_type *type) {
    return view->layout != BW_LAYOUT_SPHERE || type->def.stretch > 0.0f;
}

static inline bool bw_view_needs_ages(const bw_view *view, const bw_type *type) {
    return view->age_offset != BW_NO_ATTRIBUTE || bw_look_spins(type) ||
           (view->color_offset != BW_NO_ATTRIBUTE && type->look.fade_in > 0.0f);
}

/// Whether an instance is 32 bytes: a 2D transform, a colour and an age.
static inline bool bw_view_is_sprite(const bw_view *view) {
    return view->layout == BW_LAYOUT_2D && view->stride == 32 &&
           view->color_offset != BW_NO_ATTRIBUTE && view->age_offset != BW_NO_ATTRIBUTE;
}

/// A word that sorts as a version's draw order. A replaced version goes with the current one.
static inline uint32_t bw_draw_rank(const bw_registry *types, uint32_t version) {
    const uint32_t current = bw_registry_current(types, bw_registry_id(types, version));
    const float order = bw_type_at(types, current != BW_NONE ? current : version)->look.draw_order;
    uint32_t bits;
    memcpy(&bits, &order, sizeof bits);
    return order < 0.0f ? ~bits : bits | 0x80000000u;
}

/// What bw_view_default returns, and a null view stands for.
static inline bw_view bw_plain_view(void) {
    return (bw_view){.color_offset = BW_NO_ATTRIBUTE,
                     .age_offset = BW_NO_ATTRIBUTE,
                     .id_offset = BW_NO_ATTRIBUTE,
                     .user_data_offset = BW_NO_ATTRIBUTE,
                     .interpolation = 1.0f};
}

/// How many floats start an instance in this layout.
uint32_t bw_layout_floats(bw_layout layout);

#endif
