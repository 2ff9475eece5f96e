// Tables of the members of structs, which drive hashes, checkpoints, snapshots and saves.
//
//     static const bw_member mine_members[] = {
//         BW_SAVED(bw_mine, armed_at),
//         BW_SAVED(bw_mine, radius, .low = 0.0, .high = BW_MAX_MAGNITUDE),
//         BW_SAVED_AS(bw_mine, hurts, BW_HOLDS_GROUPS),
//     };
//     static const bw_table mine_table = BW_TABLE("a mine", bw_mine, mine_members);
//
// A member that is derived from others is left out. A new one goes at the end, where it changes no
// hash for as long as it has its `fallback`. Saves know a member by its name, for ever: one that is
// renamed in C keeps its `old_name`.
#ifndef BW_BASE_STORAGE_TABLE_H
#define BW_BASE_STORAGE_TABLE_H

#include "base/storage/stream.h"

#include <float.h>

typedef enum bw_member_kind {
    BW_HOLDS_BYTES, ///< Any value is sound: user data, or the id of what may have ended.
    BW_HOLDS_BOOL,
    BW_HOLDS_UNSIGNED,
    // Each of these three may be an array.
    BW_HOLDS_TICKS,
    BW_HOLDS_FLOATS,
    BW_HOLDS_DOUBLES,
    BW_HOLDS_ROTATION,
    BW_HOLDS_TRANSFORM,

    // References, whose numbers vary from world to world. The ids of definitions...
    BW_HOLDS_TYPE_ID,
    BW_HOLDS_PATTERN_ID,
    BW_HOLDS_EMITTER_TYPE_ID,
    BW_HOLDS_MESH_ID,
    // ...their versions, each of which may be BW_NONE...
    BW_HOLDS_TYPE,
    BW_HOLDS_PATTERN,
    BW_HOLDS_EMITTER_TYPE,
    BW_HOLDS_MESH,
    // ...and the rest.
    BW_HOLDS_PARAMETER_ID,
    BW_HOLDS_GROUPS,
    BW_HOLDS_PIECE, ///< Of a target or a part.
    BW_HOLDS_SLOT,  ///< Of a living bullet.
    BW_HOLDS_BULLET_ID,

    // Pointers, which only the defs of definitions have. Each may be null.
    BW_HOLDS_TEXT,
    BW_HOLDS_ONE,    ///< An item of another table.
    BW_HOLDS_LIST,   ///< Such items, with a uint32_t that counts them.
    BW_HOLDS_POINTS, ///< Strided triples of floats.
} bw_member_kind;

/// Triples of floats, `stride` bytes apart or packed if that is 0.
typedef struct bw_point_span {
    uint32_t count, stride;
} bw_point_span;

typedef struct bw_member {
    const char *name, *old_name;
    bw_member_kind kind;
    uint16_t offset, size;
    uint16_t count_offset; ///< Of a list.
    bool is_look;          ///< The simulation never reads it, so it is in no hash or digest.
    /// The range of each of its numbers in a sound state, unless both are 0. Then floats need only
    /// be finite, doubles not NaN, and ticks within BW_NEVER.
    double low, high;
    double fallback;              ///< Of a single number: its value in a save that lacks it.
    const struct bw_table *items; ///< What it points to.
    /// The points that an item has, by members that come before this one.
    bw_point_span (*points)(const void *item);
} bw_member;

typedef struct bw_table {
    const char *noun; ///< Such as "a beam", for messages.
    const bw_member *members;
    uint32_t count;
    uint32_t size; ///< Of the struct.
} bw_table;

// clang-format off
#define BW_KIND_OF(value)                                                                          \
    _Generic((value),                                                                              \
        bool: BW_HOLDS_BOOL,                                                                       \
        uint8_t: BW_HOLDS_UNSIGNED, uint16_t: BW_HOLDS_UNSIGNED, uint32_t: BW_HOLDS_UNSIGNED,      \
        uint64_t: BW_HOLDS_BYTES, uint32_t *: BW_HOLDS_BYTES,                                      \
        int64_t: BW_HOLDS_TICKS, int64_t *: BW_HOLDS_TICKS,                                        \
        float: BW_HOLDS_FLOATS, float *: BW_HOLDS_FLOATS,                                          \
        bw_vec3: BW_HOLDS_FLOATS, bw_vec3 *: BW_HOLDS_FLOATS,                                      \
        double: BW_HOLDS_DOUBLES, double *: BW_HOLDS_DOUBLES, bw_vec: BW_HOLDS_DOUBLES,            \
        bw_quat: BW_HOLDS_ROTATION, bw_transform: BW_HOLDS_TRANSFORM,                              \
        bw_bullet_type_id: BW_HOLDS_TYPE_ID, bw_pattern_id: BW_HOLDS_PATTERN_ID,                   \
        bw_emitter_type_id: BW_HOLDS_EMITTER_TYPE_ID, bw_mesh_id: BW_HOLDS_MESH_ID,                \
        bw_parameter_id: BW_HOLDS_PARAMETER_ID, bw_bullet_id: BW_HOLDS_BULLET_ID,                  \
        bw_attack_id: BW_HOLDS_BYTES, bw_emitter_id: BW_HOLDS_BYTES, bw_beam_id: BW_HOLDS_BYTES,   \
        bw_target_id: BW_HOLDS_BYTES, bw_part_id: BW_HOLDS_BYTES,                                  \
        const char *: BW_HOLDS_TEXT)

#define BW_PLACED(type, path, holds, ...)                                                          \
    {.name = #path, .kind = holds, .offset = offsetof(type, path),                                 \
     .size = sizeof(((type *)0)->path), __VA_ARGS__}
#define BW_TYPED(type, path, ...) BW_PLACED(type, path, BW_KIND_OF(((type *)0)->path), __VA_ARGS__)
#define BW_COUNTED(type, path, count, table, ...)                                                 \
    {.name = #path, .kind = BW_HOLDS_LIST, .offset = offsetof(type, path),                         \
     .count_offset = offsetof(type, count), .items = &(table), __VA_ARGS__}
#define BW_POINTED(type, path, table, ...)                                                        \
    {.name = #path, .kind = BW_HOLDS_ONE, .offset = offsetof(type, path), .items = &(table),      \
     __VA_ARGS__}

// Each of these four may end with more of a bw_member's fields.

/// (type, path): a member whose C type says what it holds.
#define BW_SAVED(...) BW_TYPED(__VA_ARGS__, )
/// (type, path, kind): one whose type does not, such as a mask of groups or a version.
#define BW_SAVED_AS(...) BW_PLACED(__VA_ARGS__, )
/// (type, path, count, table): a pointer to items, and the member that counts them.
#define BW_SAVED_LIST(...) BW_COUNTED(__VA_ARGS__, )
/// (type, path, table): a pointer to one item.
#define BW_SAVED_ONE(...) BW_POINTED(__VA_ARGS__, )

/// The only member of an item that is no struct.
#define BW_VALUE(type, holds) {.name = "value", .kind = (holds), .size = sizeof(type)}

#define BW_TABLE(noun, type, members) {noun, members, BW_COUNT_OF(members), sizeof(type)}
// clang-format on

/// The name under which a member is saved.
static inline const char *bw_member_name(const bw_member *member) {
    return member->old_name != NULL ? member->old_name : member->name;
}

BW_INLINE bool bw_is_reference(bw_member_kind kind) {
    return kind >= BW_HOLDS_TYPE_ID && kind < BW_HOLDS_TEXT;
}

BW_INLINE bool bw_is_definition_id(bw_member_kind kind) {
    return kind >= BW_HOLDS_TYPE_ID && kind < BW_HOLDS_TYPE;
}

BW_INLINE bool bw_is_version(bw_member_kind kind) {
    return kind >= BW_HOLDS_TYPE && kind <= BW_HOLDS_MESH;
}

/// Which registry the id or the version of a definition belongs to.
BW_INLINE uint32_t bw_registry_index(bw_member_kind kind) {
    return (uint32_t)(kind - (bw_is_version(kind) ? BW_HOLDS_TYPE : BW_HOLDS_TYPE_ID));
}

/// Whether each of the numbers in `size` bytes is in a member's range, or else within `most`.
#define BW_DEFINE_RANGE_CHECK(name, type)                                                          \
    BW_INLINE bool name(const bw_member *member, const unsigned char *bytes, size_t size,          \
                        type most) {                                                               \
        const bool has_range = member->low != 0.0 || member->high != 0.0;                          \
        const type low = has_range ? (type)member->low : -most;                                    \
        const type high = has_range ? (type)member->high : most;                                   \
        bool good = true;                                                                          \
        for (size_t i = 0; i < size; i += sizeof(type)) {                                          \
            type number;                                                                           \
            memcpy(&number, bytes + i, sizeof number);                                             \
            good &= (number >= low) & (number <= high);                                            \
        }                                                                                          \
        return good;                                                                               \
    }
BW_DEFINE_RANGE_CHECK(bw_ticks_fit, bw_ticks)
BW_DEFINE_RANGE_CHECK(bw_floats_fit, float)
BW_DEFINE_RANGE_CHECK(bw_doubles_fit, double)

/// It reads each float by itself: copied whole, they would go through the stack.
BW_INLINE bw_quat bw_quat_at(const unsigned char *bytes) {
    float parts[4];
    for (size_t i = 0; i < 4; i++) {
        memcpy(&parts[i], bytes + i * sizeof(float), sizeof(float));
    }
    return (bw_quat){parts[0], parts[1], parts[2], parts[3]};
}

/// Whether a member's value, at any alignment, is one that a world can have.
BW_INLINE bool bw_member_is_sound(const bw_member *member, const unsigned char *value) {
    uint32_t word = 0;
    switch (member->kind) {
    case BW_HOLDS_BOOL:
        return *value <= 1;
    case BW_HOLDS_UNSIGNED:
        memcpy(&word, value, bw_min_u32(member->size, sizeof word));
        return member->high == 0.0 || bw_is_between(word, member->low, member->high);
    case BW_HOLDS_TICKS:
        return bw_ticks_fit(member, value, member->size, BW_NEVER);
    case BW_HOLDS_FLOATS:
        return bw_floats_fit(member, value, member->size, FLT_MAX);
    case BW_HOLDS_DOUBLES:
        return bw_doubles_fit(member, value, member->size, HUGE_VAL);
    case BW_HOLDS_ROTATION:
    case BW_HOLDS_TRANSFORM:
        return bw_floats_fit(member, value, member->size - sizeof(bw_quat), BW_MOST_POSITION) &&
               bw_quat_is_unit(bw_quat_at(value + member->size - sizeof(bw_quat)));
    default:
        return true;
    }
}

#endif
