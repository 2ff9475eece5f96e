// The rows, as a subsystem. A snapshot holds the ring of ids and the free bullets, list by list.
#include "attacks/placement.h"
#include "world/subsystems/bullet.h"
#include "world/subsystems/definitions.h"

typedef struct saved_ring {
    bw_bullet_id next; ///< The cursor and the lap.
    uint32_t list_count;
} saved_ring;

/// It is followed by its bullets.
typedef struct saved_list {
    uint32_t type; ///< A reference.
    uint32_t count;
    bw_bool shuffled;
} saved_list;

static void save_block(bw_writer *writer, const bw_rows *rows, uint32_t block) {
    for (uint32_t word = block; word < block + bw_block_words(&rows->blocks[block]); word++) {
        for (uint32_t bits = rows->masks[BW_LIVE][word]; bits != 0; bits &= bits - 1) {
            bw_bullet_save(writer, rows, word * BW_GRANULE + bw_lowest_bit(bits), BW_FREE_ROW);
        }
    }
}

static void save_list(bw_writer *writer, const bw_rows *rows, uint32_t index) {
    const bw_list *const list = &rows->lists[index];
    const saved_list saved = {bw_reference_to(rows->types, bw_list_version(index)), list->live,
                              list->shuffled};
    bw_write(writer, &saved, sizeof saved);
    for (uint32_t block = list->head; block != BW_NONE; block = rows->blocks[block].next) {
        save_block(writer, rows, block);
    }
}

static void save(bw_saver *saver) {
    bw_writer *const writer = &saver->writer;
    const bw_world *const world = saver->world;
    const bw_rows *const rows = &world->bullets.rows;
    saved_ring ring = {{rows->ring.cursor, rows->ring.lap}, 0};
    for (uint32_t i = 0; i < rows->list_count; i++) {
        ring.list_count += bw_list_is_tree(rows->order[i]) ? 0 : 1;
    }
    bw_write(writer, &ring, sizeof ring);
    for (uint32_t i = 0; i < rows->list_count; i++) {
        if (!bw_list_is_tree(rows->order[i])) {
            save_list(writer, rows, rows->order[i]);
        }
    }
}

static bool is_cold_data(const bw_cold *cold, uint32_t flags, bw_ticks now) {
    const bool is_stuck = (flags & BW_STUCK) != 0;
    return bw_is_between((double)cold->scale, 0.0, BW_MAX_MAGNITUDE) &&
           bw_ticks_between(cold->stopped_at, 0, now) &&
           bw_vec3_within(cold->offset, (flags & BW_ROLLED) != 0 ? 2.0f : BW_MOST_POSITION) &&
           (!is_stuck || (cold->generation != 0 && (flags & BW_ROLLED) == 0));
}

bool bw_bullet_is_sound(bw_checker *checker, const bw_saved_bullet *bullet, bw_row_kind kind,
                        uint32_t masks) {
    const bw_record *const record = &bullet->records;
    const uint32_t flags = kind == BW_TREE_ROW ? BW_HEADS_BEAM : 2 * BW_STUCK - 1;
    const bool is_held = (record->flags & (BW_STUCK | BW_LANDED)) != 0;
    // A step would have to fly every arc since one that ended long ago.
    const bool is_stale =
        (masks >> BW_HAS_ARC & 1u) != 0 &&
        bullet->anchor + 2.0 * (double)bullet->length + (double)BW_SUBSTEP < (double)checker->now;
    return !is_stale && record->id.generation != 0 &&
           bw_fired_before(record->id, checker->next_bullet) &&
           bw_see(checker->scratch->slots, checker->world->env.def.max_bullets, record->id.index) &&
           bw_ticks_between(record->born, -BW_NEVER, checker->now) &&
           ((record->flags & ~flags) | (masks & ~bw_saved_masks(kind))) == 0 &&
           (!is_held || (masks >> BW_WATCHED & 1u) != 0) &&
           ((masks >> BW_HAS_COLD & 1u) != 0
                ? is_cold_data(&bullet->cold, record->flags, checker->now)
                : (record->flags & BW_STUCK) == 0);
}

static bool check_list(bw_checker *checker) {
    bw_reader *const reader = &checker->reader;
    const bw_registry *const types = &checker->world->types;
    saved_list list;
    bool good = bw_read(reader, &list, sizeof list) &&
                bw_expect(reader, list.count > 0 && bw_version_from(types, list.type) != BW_NONE,
                          "a list of bullets");
    for (uint32_t i = 0; good && i < list.count; i++) {
        good = bw_bullet_check(checker, BW_FREE_ROW,
                               bw_type_at(types, bw_version_from(types, list.type))->is_steered);
    }
    return good;
}

static bool check(bw_checker *checker) {
    const uint32_t capacity = checker->world->env.def.max_bullets;
    saved_ring ring;
    if (!bw_read(&checker->reader, &ring, sizeof ring)) {
        return false;
    }
    checker->next_bullet = ring.next;
    bw_unsee(checker->scratch->slots, capacity);
    bool good =
        bw_expect(&checker->reader, ring.next.index <= capacity && ring.next.generation != 0,
                  "a next bullet id");
    for (uint32_t i = 0; good && i < ring.list_count; i++) {
        good = check_list(checker);
    }
    return good;
}

static void load_list(bw_reader *reader, bw_rows *rows) {
    saved_list saved;
    bw_reread(reader, &saved, sizeof saved);
    const uint32_t list = bw_list_for(bw_version_from(rows->types, saved.type), false);
    for (uint32_t left = saved.count; left > 0; left--) {

        const uint32_t row = bw_bullet_load(reader, rows, list, left);
        bw_block *const block = bw_row_edit_block(rows, row);
        block->eldest = bw_earlier(block->eldest, rows->records[row].born);
        block->scaled |= bw_row_get_cold(rows, row)->scale != 1.0f;
    }
    rows->lists[list].shuffled = saved.shuffled != 0;
}

static void load(bw_reader *reader, bw_world *world) {
    bw_rows *const rows = &world->bullets.rows;
    saved_ring ring;
    bw_reread(reader, &ring, sizeof ring);
    bw_rows_clear(rows);
    rows->ring.cursor = ring.next.index;
    rows->ring.lap = ring.next.generation;
    for (uint32_t i = 0; i < ring.list_count; i++) {
        load_list(reader, rows);
    }
}

static void hash_value(bw_hash *hash, const void *value, size_t size, bw_meaning meaning) {
    if (meaning <= BW_MEANS_TICKS) {
        const float *const number = value;
        bw_hash_float(hash, *number);
    } else {
        bw_hash_bytes(hash, value, size);
    }
}

static void hash_bullet(bw_hash *hash, const bw_rows *rows, uint32_t row, bw_row_kind kind) {
    const uint32_t masks = bw_row_saved_masks(rows, row, kind) & ~(1u << BW_HAS_LOOK);
    bw_hash_word(hash, masks);
#define HASH(type, name, storage, used, saved, mask, meaning)                                      \
    if (bw_is_saved(kind, masks, saved, mask)) {                                                   \
        hash_value(hash, &rows->name[row], sizeof(type), meaning);                                 \
    }
    BW_COLUMNS(HASH)
    if (kind == BW_TREE_ROW) {
        bw_hash_pair(hash, rows->owner[row], rows->leaf[row]);
    }
}

/// Positions follow from the rest, but are hashed too, so that a kernel which strays shows at once.
static void hash_bullets(bw_hash *hash, const bw_world *world) {
    const bw_rows *const rows = &world->bullets.rows;
    bw_hash_pair(hash, rows->ring.cursor, rows->ring.lap);
    bw_placement at;
    bw_placement_begin(&at);
    for (uint32_t place = 0; place < rows->list_count; place++) {
        const uint32_t list = rows->order[place];
        bw_hash_pair(hash, bw_list_type_id(rows, list).index, rows->lists[list].live);
        for (uint32_t block = rows->lists[list].head; block != BW_NONE;
             block = rows->blocks[block].next) {
            bw_place_block(&world->bullets, block, world->env.step.end, BW_WANT_HIDDEN, &at);
            for (uint32_t i = bw_placement_next(&at, 0); i < at.count;
                 i = bw_placement_next(&at, i + 1)) {
                hash_bullet(hash, rows, block * BW_GRANULE + i, bw_list_kind(list));
                bw_hash_vec3(hash, bw_columns_get(at.placed.position, i));
            }
        }
    }
}

static void shift_value(void *value, bw_meaning meaning, bw_vec origin) {
    if (meaning <= BW_MEANS_Z) {
        const double offsets[] = {origin.x, origin.y, origin.z};
        float *const coordinate = value;
        *coordinate = (float)((double)*coordinate - offsets[meaning]);
    }
}

/// Also brings a parabola's anchor up to `moment`, so that what was far away regains its precision.
static void shift_free(bw_rows *rows, uint32_t row, const bw_type *type, bw_ticks moment,
                       bw_vec origin) {
    const bw_vec position = bw_sub(bw_vec_from(bw_row_position(rows, row)), origin);
#define SHIFT(type, name, storage, used, saved, mask, meaning)                                     \
    if (((saved)&BW_FREE_ROW) != 0 && bw_row_is(rows, row, mask)) {                                \
        shift_value(&rows->name[row], meaning, origin);                                            \
    }
    BW_COLUMNS(SHIFT)
    if (!type->is_steered && bw_row_anchor(rows, row) < moment) {
        const double t = bw_seconds_from(moment - bw_row_anchor(rows, row));
        const bw_vec a = bw_vec_from(type->def.acceleration);
        const bw_vec v = bw_vec_from((bw_vec3){rows->vx[row], rows->vy[row], rows->vz[row]});
        const bw_vec moved = bw_add_scaled(position, bw_add_scaled(v, a, 0.5 * t), t);
        bw_motion_anchor(rows, row,
                         (bw_motion){bw_vec3_from(moved), bw_vec3_from(bw_add_scaled(v, a, t))},
                         moment);
    }
}

static void shift_bullets(bw_world *world, bw_vec origin) {
    bw_rows *const rows = &world->bullets.rows;
    bw_rows_sequence(rows);
    for (uint32_t i = 0; i < rows->block_count; i++) {
        const uint32_t block = rows->sequence[i];
        const uint32_t list = rows->blocks[block].list;
        for (uint32_t row = bw_block_first(rows, block, BW_LIVE); row != BW_NONE;
             row = bw_block_next(rows, block, BW_LIVE, row + 1)) {
            if (bw_list_is_tree(list)) {
                bw_bit_set(rows->masks[BW_FRESH], row);
            } else {
                shift_free(rows, row, bw_list_type(rows, list), world->env.step.start, origin);
            }
        }
    }
}

static void carve(bw_world *world, bw_arena *arena) {
    world->bullets.env = &world->env;
    bw_rows_carve(&world->bullets.rows, arena, &world->types, world->env.def.max_bullets);
}

static const char *validate(const bw_world *world) {
    return bw_rows_validate(&world->bullets.rows);
}

const bw_subsystem bw_bullets_subsystem = {.carve = carve,
                                           .hash = hash_bullets,
                                           .shift = shift_bullets,
                                           .validate = validate,
                                           .save = save,
                                           .check = check,
                                           .load = load};
