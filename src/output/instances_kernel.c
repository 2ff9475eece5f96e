// Writes a block's instances in order. It works on a tile of rows at a time, in short loops that
// stay in the cache: ages, colours, shapes, and then the stores of one layout. Each instance is
// finished before the next is begun, as mapped GPU memory needs.
#include "output/attributes_wide.h"
#include "output/shapes_wide.h"

#include <string.h>

/// The vectors of a tile.
#define TILE 8u

/// A tile's ages and colours, as they are written.
typedef struct tile {
    shape shapes[TILE];
    wide ages[TILE];
    union {
        wide bytes[TILE];
        float floats[TILE][BW_LANES][4];
    } colors;
    uint32_t lanes[TILE]; ///< Of each vector, the rows that are written.
    uint32_t first;       ///< The row at which it starts.
    uint32_t count;       ///< Of vectors.
} tile;

/// The rows of a block that are drawn.
typedef struct selection {
    uint32_t first, end;                     ///< `first` starts a vector.
    uint8_t lanes[BW_BLOCK_ROWS / BW_LANES]; ///< Of each vector, as far as `end`.
} selection;

static void select_rows(selection *rows, const uint32_t *mask, uint32_t first, uint32_t end) {
    rows->first = first / BW_LANES * BW_LANES;
    rows->end = end;
    for (size_t word = first / 32; word * 32 < end; word++) {
        memcpy(&rows->lanes[4 * word], &mask[word], sizeof mask[0]);
    }
    rows->lanes[first / BW_LANES] &= (uint8_t)(0xFFu << first % BW_LANES);
    rows->lanes[(end - 1) / BW_LANES] &= (uint8_t)(0xFFu >> (BW_LANES - 1 - (end - 1) % BW_LANES));
}

static void fill_ages(tile *t, const bw_placed *placed) {
    for (uint32_t k = 0; k < t->count; k++) {
        t->ages[k] = ages_at(placed, t->first + k * BW_LANES);
    }
}

static void fill_colors(tile *t, const bw_view *view, const bw_type *type,
                        const bw_placed *placed) {
    for (uint32_t k = 0; k < t->count; k++) {
        const paint p = paint_at(placed, type->def.color, type->look.fade_in,
                                 t->first + k * BW_LANES, &t->ages[k]);
        if (view->color_format == BW_COLOR_FLOATS) {
            put_color_floats(t->colors.floats[k], p);
        } else {
            t->colors.bytes[k] = color_bytes(p);
        }
    }
}

BW_INLINE void fill_shapes_by(tile *restrict t, const modeller *restrict m, turning by) {
    for (uint32_t k = 0; k < t->count; k++) {
        const uint32_t i = t->first + k * BW_LANES;
        wide_sincos angle;
        if (is_level(m, by, i, &angle)) {
            t->shapes[k] = shape_at(m, by, i, &angle, &t->ages[k]);
        } else {
            t->shapes[k] = shape_at(m, by, i, NULL, &t->ages[k]);
        }
    }
}

static void fill_shapes(tile *restrict t, const modeller *restrict m) {
    switch (m->turning) {
    case UNTURNED:
        fill_shapes_by(t, m, UNTURNED);
        break;
    case BY_TURNS:
        fill_shapes_by(t, m, BY_TURNS);
        break;
    case BY_ROTATION:
        fill_shapes_by(t, m, BY_ROTATION);
        break;
    case BY_VELOCITY:
        fill_shapes_by(t, m, BY_VELOCITY);
        break;
    case BY_CAMERA:
        fill_shapes_by(t, m, BY_CAMERA);
        break;
    }
}

/// For shapes that differ only in position from those that the tile has.
static void move_shapes(tile *restrict t, const modeller *restrict m) {
    for (uint32_t k = 0; k < t->count; k++) {
        t->shapes[k].position = any_position_at(m, UNTURNED, t->first + k * BW_LANES);
    }
}

static void cull(tile *restrict t, const bw_view *restrict view) {
    for (uint32_t k = 0; k < t->count; k++) {
        const shape *const s = &t->shapes[k];
        widei outside = widei_set(0);
        for (uint32_t i = 0; i < view->plane_count && t->lanes[k] != 0; i++) {
            const wide height = wide3_dot(s->position, wide3_set(view->planes[i].normal));
            outside = widei_or(
                outside, wide_less(wide_add(height, s->radius), wide_set(-view->planes[i].offset)));
        }
        t->lanes[k] &= ~widei_signs(outside);
    }
}

/// Drops the rows of a tile that come after its first `room`.
static void keep_first(tile *t, size_t room) {
    for (uint32_t k = 0; k < t->count; k++) {
        uint32_t dropped = t->lanes[k];
        for (; dropped != 0 && room > 0; room--) {
            dropped &= dropped - 1;
        }
        t->lanes[k] &= ~dropped;
    }
}

/// Eight instances, each as the words of up to two vectors.
typedef struct instances {
    wide low[BW_LANES], high[BW_LANES];
} instances;

/// The layout of a sprite: a 2D transform, and a colour and an age in its last two words.
#define SPRITE (BW_LAYOUT_2X4 + 1)

BW_INLINE void set_words(wide to[BW_LANES], wide3 a, wide a_w, wide3 b, wide b_w) {
    const wide words[BW_LANES] = {a.x, a.y, a.z, a_w, b.x, b.y, b.z, b_w};
    for (size_t i = 0; i < BW_LANES; i++) {
        to[i] = words[i];
    }
    wide_transpose(to);
}

/// `layout` is a constant. `last` is the last two words of a sprite.
BW_INLINE void arrange(instances *to, const shape *s, uint32_t layout, const wide last[2]) {
    const wide zero = wide_set(0.0f);
    if (layout == BW_LAYOUT_4X4) {
        set_words(to->low, s->x, zero, s->y, zero);
        set_words(to->high, s->z, zero, s->position, wide_set(1.0f));
        return;
    }
    if (layout == BW_LAYOUT_3X4 || layout == BW_LAYOUT_2X4) {
        set_words(to->low, (wide3){s->x.x, s->y.x, s->z.x}, s->position.x,
                  (wide3){s->x.y, s->y.y, s->z.y}, s->position.y);
    } else if (layout == BW_LAYOUT_SPHERE) {
        set_words(to->low, s->position, s->radius, s->position, s->radius);
    } else {
        set_words(to->low, (wide3){s->x.x, s->x.y, s->y.x}, s->y.y,
                  (wide3){s->position.x, s->position.y, layout == SPRITE ? last[0] : zero},
                  layout == SPRITE ? last[1] : zero);
    }
    // The compiler drops this for the layouts that end before it.
    const wide3 depth = {s->x.z, s->y.z, s->z.z};
    set_words(to->high, depth, s->position.z, depth, s->position.z);
}

BW_INLINE void put_layout(unsigned char *out, const instances *from, size_t lane, uint32_t layout) {
    if (layout == BW_LAYOUT_4X4) {
        wide_store(out, from->low[lane]);
        wide_store(out + sizeof(wide), from->high[lane]);
    } else if (layout == BW_LAYOUT_2D || layout == BW_LAYOUT_SPHERE) {
        memcpy(out, &from->low[lane], layout == BW_LAYOUT_2D ? 24 : 16);
    } else {
        wide_store(out, from->low[lane]);
    }
    if (layout == BW_LAYOUT_3X4) {
        memcpy(out + 32, &from->high[lane], 16);
    }
}

/// Fetches the lines that the instances two vectors on will be stored to. Left to themselves, the
/// stores of some processors wait for one line at a time.
BW_INLINE void fetch_output(const unsigned char *out, size_t stride) {
    for (size_t line = 0; line < BW_LANES * stride; line += BW_CACHE_LINE) {
        bw_prefetch_after(out, 2 * BW_LANES * stride + line);
    }
}

/// As put_lanes, past the cache, for packed instances that are whole vectors.
BW_INLINE unsigned char *stream_lanes(unsigned char *out, const instances *from, uint32_t lanes,
                                      uint32_t layout) {
    for (size_t lane = 0; lane < BW_LANES; lane++) {
        if ((lanes >> lane & 1u) != 0) {
            wide_stream((void *)out, from->low[lane]);
            out += sizeof(wide);
            if (layout == BW_LAYOUT_4X4) {
                wide_stream((void *)out, from->high[lane]);
                out += sizeof(wide);
            }
        }
    }
    return out;
}

/// Writes some lanes one after another, and returns where the next instance goes. Each lane is
/// named by a constant, so that all stay in registers.
BW_INLINE unsigned char *put_lanes(unsigned char *out, size_t stride, const instances *from,
                                   uint32_t lanes, uint32_t layout, bool streams) {
    if (!streams) {
        fetch_output(out, stride);
    }
    if (streams && (layout == BW_LAYOUT_4X4 || layout == BW_LAYOUT_2X4 || layout == SPRITE)) {
        // The first case is the second, with tests that the compiler can leave out.
        if (lanes == 0xFFu && (uintptr_t)out % sizeof(wide) == 0) {
            return stream_lanes(out, from, 0xFFu, layout);
        }
        return stream_lanes(out, from, lanes, layout);
    }
    if (lanes == 0xFFu) {
        for (size_t lane = 0; lane < BW_LANES; lane++, out += stride) {
            put_layout(out, from, lane, layout);
        }
    } else {
        // Holes cannot be predicted, so their lanes are stored too, but elsewhere.
        unsigned char discard[2 * sizeof(wide)];
        unsigned char *const elsewhere = discard;
        for (size_t lane = 0; lane < BW_LANES; lane++) {
            const size_t is_drawn = lanes >> lane & 1u;
            put_layout(is_drawn ? out : elsewhere, from, lane, layout);
            out += is_drawn * stride;
        }
    }
    return out;
}

/// Where an instance's attributes go, or 0 for those that it lacks.
typedef struct offsets {
    uint32_t bytes, floats, age, id, user_data;
} offsets;

BW_INLINE uint32_t offset_or_zero(uint32_t offset) {
    return offset != BW_NO_ATTRIBUTE ? offset : 0;
}

BW_INLINE offsets offsets_of(const bw_view *view) {
    const uint32_t color = offset_or_zero(view->color_offset);
    const bool has_floats = view->color_format == BW_COLOR_FLOATS;
    return (offsets){has_floats ? 0 : color, has_floats ? color : 0,
                     offset_or_zero(view->age_offset), offset_or_zero(view->id_offset),
                     offset_or_zero(view->user_data_offset)};
}

/// `row` is counted within the tile, as are `records`.
BW_INLINE void put_attributes(unsigned char *out, offsets at, const tile *t,
                              const bw_record *records, size_t row) {
    const unsigned char *const colors = (const unsigned char *)&t->colors;
    if (at.bytes != 0) {
        memcpy(out + at.bytes, colors + 4 * row, 4);
    } else if (at.floats != 0) {
        memcpy(out + at.floats, colors + 16 * row, 16);
    }
    if (at.age != 0) {
        memcpy(out + at.age, (const unsigned char *)t->ages + 4 * row, 4);
    }
    if ((at.id | at.user_data) != 0) {
        if (at.id != 0) {
            memcpy(out + at.id, &records[row].id, sizeof(bw_bullet_id));
        }
        if (at.user_data != 0) {
            memcpy(out + at.user_data, &records[row].user_data, sizeof(uint64_t));
        }
    }
}

BW_INLINE void put_tile_as(unsigned char *out, const bw_instance_sink *sink, const tile *t,
                           const bw_record *records, uint32_t layout) {
    const bool streams = sink->streams;
    const size_t stride = sink->view.stride;
    const offsets at = offsets_of(&sink->view);
    const bool has_attributes = sink->has_attributes && layout != SPRITE;
    const wide *const sixth = at.age == 28 ? t->colors.bytes : t->ages;
    const wide *const seventh = at.age == 28 ? t->ages : t->colors.bytes;
    for (size_t k = 0; k < t->count; k++) {
        uint32_t lanes = t->lanes[k];
        if (lanes == 0) {
            continue;
        }
        instances words;
        arrange(&words, &t->shapes[k], layout,
                layout == SPRITE ? (const wide[]){sixth[k], seventh[k]} : NULL);
        if (!has_attributes) {
            out = put_lanes(out, stride, &words, lanes, layout, streams);
            continue;
        }
        fetch_output(out, stride);
        for (; lanes != 0; lanes &= lanes - 1, out += stride) {
            put_layout(out, &words, bw_lowest_bit(lanes), layout);
            put_attributes(out, at, t, records, k * BW_LANES + bw_lowest_bit(lanes));
        }
    }
}

static void put_tile(unsigned char *out, const bw_instance_sink *sink, const tile *t,
                     const bw_record *records) {
    const uint32_t layout = sink->view.layout;
    if (layout == BW_LAYOUT_4X4) {
        put_tile_as(out, sink, t, records, BW_LAYOUT_4X4);
    } else if (layout == BW_LAYOUT_3X4) {
        put_tile_as(out, sink, t, records, BW_LAYOUT_3X4);
    } else if (layout == BW_LAYOUT_2X4) {
        put_tile_as(out, sink, t, records, BW_LAYOUT_2X4);
    } else if (layout == BW_LAYOUT_SPHERE) {
        put_tile_as(out, sink, t, records, BW_LAYOUT_SPHERE);
    } else if (bw_view_is_sprite(&sink->view)) {
        put_tile_as(out, sink, t, records, SPRITE);
    } else {
        put_tile_as(out, sink, t, records, BW_LAYOUT_2D);
    }
}

/// Makes a tile of the selected rows from `first` on.
static void open_tile(tile *t, const selection *rows, uint32_t first, bw_lookahead *ahead) {
    t->first = first;
    t->count = bw_min_u32((rows->end - first + BW_LANES - 1) / BW_LANES, TILE);
    for (uint32_t k = 0; k < t->count; k++) {
        t->lanes[k] = rows->lanes[first / BW_LANES + k];
        if (k % 2 == 0 && ahead->row_count > 0) {
            bw_look_ahead(ahead);
        }
    }
}

BW_INLINE uint32_t rows_in(const tile *t) {
    uint32_t count = 0;
    for (uint32_t k = 0; k < t->count; k++) {
        count += bw_count_bits(t->lanes[k]);
    }
    return count;
}

/// Any look and any view, as far as it fits.
static uint32_t draw_tiles(const bw_instance_sink *sink, const bw_type *type, const modeller *m,
                           const selection *rows, size_t index) {
    const bw_view *const view = &sink->view;
    const bw_placed *const placed = &m->placed;
    const size_t room = index < sink->capacity ? sink->capacity - index : 0;
    const bool needs_ages = bw_view_needs_ages(view, type);
    const bool colors_vary = placed->has_look != NULL || type->look.fade_in > 0.0f;
    const bool shapes_vary = m->turning != UNTURNED || m->spin != 0.0f || placed->scale != NULL;
    const uint32_t start = rows->first;
    tile t;
    uint32_t count = 0;
    for (uint32_t i = start; i < rows->end; i += TILE * BW_LANES) {
        open_tile(&t, rows, i, placed->ahead);
        if (needs_ages) {
            fill_ages(&t, placed);
        }
        if (view->color_offset != BW_NO_ATTRIBUTE && (colors_vary || i == start)) {
            fill_colors(&t, view, type, placed);
        }
        if (shapes_vary || i == start) {
            fill_shapes(&t, m);
        } else {
            move_shapes(&t, m);
        }
        if (view->plane_count > 0) {
            cull(&t, view);
        }
        const uint32_t in_view = rows_in(&t);
        if (count < room) {
            if (in_view > room - count) {
                keep_first(&t, room - count);
            }
            put_tile(sink->instances + (index + count) * view->stride, sink, &t,
                     placed->records + i);
        }
        count += in_view;
    }
    return count;
}

/// Packed 4x4 matrices that differ only in position, as those of most free bullets do.
static unsigned char *draw_unturned(unsigned char *out, const modeller *m, const selection *rows,
                                    bool streams) {
    const modeller own = *m;
    instances words;
    const wide no_ages = wide_set(0.0f);
    const shape s = shape_at(m, UNTURNED, rows->first, NULL, &no_ages);
    arrange(&words, &s, BW_LAYOUT_4X4, NULL);
    const wide low = words.low[0];
    for (uint32_t i = rows->first, end = rows->end; i < end; i += BW_LANES) {
        if (own.placed.ahead->row_count > 0 && i % 16 == 0) {
            bw_look_ahead(own.placed.ahead);
        }
        for (size_t lane = 0; lane < BW_LANES; lane++) {
            words.low[lane] = low;
        }
        set_words(words.high, s.z, wide_set(0.0f), any_position_at(&own, UNTURNED, i),
                  wide_set(1.0f));
        out = put_lanes(out, 64, &words, rows->lanes[i / BW_LANES], BW_LAYOUT_4X4, streams);
    }
    return out;
}

/// Packed 4x4 matrices, in one loop that runs while the last stores drain. `by` is a constant.
BW_INLINE unsigned char *draw_turned(unsigned char *out, const modeller *m, const selection *rows,
                                     turning by, bool streams) {
    modeller own = *m;
    own.spin = 0.0f; // These change nothing, but tell the compiler.
    own.placed.scale = NULL;
    own.placed.anchor = by == BY_TURNS ? NULL : own.placed.anchor;
    for (uint32_t i = rows->first; by == BY_TURNS && streams && i < rows->end; i += BW_LANES) {
        bw_prefetch(pose_of(&own.placed, own.placed.owners[i]));
    }
    for (uint32_t i = rows->first, end = rows->end; i < end; i += BW_LANES) {
        const uint32_t lanes = rows->lanes[i / BW_LANES];
        if (own.placed.ahead->row_count > 0 && i % 16 == 0) {
            bw_look_ahead(own.placed.ahead);
        }
        wide_sincos angle;
        instances words;
        if (lanes != 0 && !own.has_own_axes && is_level(&own, by, i, &angle)) {
            shape s = {.position = position_at(&own, i)};
            turn_level(&s, angle, own.size);
            arrange(&words, &s, BW_LAYOUT_4X4, NULL);
            out = put_lanes(out, 64, &words, lanes, BW_LAYOUT_4X4, streams);
        } else if (lanes != 0) {
            const wide no_ages = wide_set(0.0f);
            const shape s = shape_at(&own, by, i, NULL, &no_ages);
            arrange(&words, &s, BW_LAYOUT_4X4, NULL);
            out = put_lanes(out, 64, &words, lanes, BW_LAYOUT_4X4, streams);
        }
    }
    return out;
}

static unsigned char *draw_by_turns(unsigned char *out, const modeller *m, const selection *rows,
                                    bool streams) {

    return draw_turned(out, m, rows, BY_TURNS, streams);
}

static unsigned char *draw_by_velocity(unsigned char *out, const modeller *m, const selection *rows,
                                       bool streams) {
    return draw_turned(out, m, rows, BY_VELOCITY, streams);
}

uint32_t BW_KERNEL(bw_draw)(const bw_instance_sink *sink, const bw_type *type,
                            const bw_placed *placed, const uint32_t *mask, uint32_t first,
                            uint32_t end, size_t index) {
    if (first >= end) {
        return 0;
    }
    const bw_view *const view = &sink->view;
    const modeller m = modeller_of(sink, type, placed);
    selection rows;
    select_rows(&rows, mask, first, end);
    const bool is_packed = view->layout == BW_LAYOUT_4X4 && view->stride == 64 &&
                           view->plane_count == 0 && index < sink->capacity &&
                           sink->capacity - index >= end - first;
    if (!is_packed || m.spin != 0.0f || placed->scale != NULL || m.turning == BY_ROTATION ||
        m.turning == BY_CAMERA) {
        return draw_tiles(sink, type, &m, &rows, index);
    }
    unsigned char *const start = sink->instances + 64 * index;
    const unsigned char *const stop =
        (m.turning == UNTURNED   ? draw_unturned
         : m.turning == BY_TURNS ? draw_by_turns
                                 : draw_by_velocity)(start, &m, &rows, sink->streams);
    return (uint32_t)((stop - start) / 64);
}

void BW_KERNEL(bw_draw_finish)(void) {
    wide_stream_fence();
}
