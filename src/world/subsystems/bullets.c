// The rows, as a subsystem. Its section holds the ring of ids, and then each list.
#include "attacks/placement.h"
#include "world/storage/references.h"
#include "world/storage/rows/checks.h"
#include "world/storage/rows/loading.h"
#include "world/storage/rows/writing.h"
#include "world/storage/trees.h"
#include "world/subsystems/subsystem.h"

/// In a save it is followed by a blob of the taken slots, rising.
typedef struct saved_ring {
    uint32_t cursor, lap, length;
    uint32_t reach; ///< Every taken slot is below this.
    uint32_t list_count;
} saved_ring;

static const bw_member ring_members[] = {
    BW_SAVED(saved_ring, cursor), //
    BW_SAVED(saved_ring, lap),    //
    BW_SAVED(saved_ring, length), //
    BW_SAVED(saved_ring, reach),  //
    BW_SAVED(saved_ring, list_count),
};
static const bw_table ring_table = BW_TABLE("a next bullet id", saved_ring, ring_members);

/// It is followed by its rows.
typedef struct saved_list {
    uint32_t type;
    uint32_t count;
    bool in_trees, shuffled;
} saved_list;

static const bw_member list_members[] = {
    BW_SAVED_AS(saved_list, type, BW_HOLDS_TYPE),
    BW_SAVED(saved_list, count, .low = 1, .high = UINT32_MAX),
    BW_SAVED(saved_list, in_trees),
    BW_SAVED(saved_list, shuffled),
};
static const bw_table list_table = BW_TABLE("a list of bullets", saved_list, list_members);

static uint32_t reach_of(const bw_ring *ring) {
    uint32_t reach = ring->taken.count > 0 ? ring->length : 0;
    while (reach > 0 && !bw_bit(ring->taken.words, reach - 1)) {
        const uint32_t slot = reach - 1;
        reach = ring->taken.any[slot / 1024] == 0   ? slot / 1024 * 1024
                : ring->taken.words[slot / 32] == 0 ? slot / 32 * 32
                                                    : slot;
    }
    return reach;
}

static void save(bw_saver *saver) {
    const bw_rows *const rows = &saver->world->bullets.rows;
    const bw_ring *const ring = &rows->ring;
    const saved_ring saved = {ring->cursor, ring->lap, ring->length, reach_of(ring),
                              rows->list_count};
    bw_save_item(saver, &ring_table, &saved);
    if (saver->purpose == BW_FOR_SAVE) {
        bw_save_word(saver, ring->taken.count * (uint32_t)sizeof(uint32_t));
        for (uint32_t slot = bw_index_set_next(&ring->taken, 0); slot != BW_NONE;
             slot = bw_index_set_next(&ring->taken, slot + 1)) {
            bw_save_word(saver, slot);
        }
    }
    for (uint32_t i = 0; i < rows->list_count; i++) {
        const uint32_t index = rows->order[i];
        const saved_list list = {bw_list_version(index), rows->lists[index].live,
                                 bw_list_is_tree(index), rows->lists[index].shuffled};
        bw_save_item(saver, &list_table, &list);
        bw_list_save(saver, rows, index);
    }
}

/// Gives each bullet of a save its rank as its slot, which keeps their order.
static bool renumber(bw_loader *loader, saved_ring *ring, const bw_reader *slots) {
    const uint32_t count = (uint32_t)(bw_left(slots) / sizeof(uint32_t));
    uint32_t cursor = 0;
    bool is_rising = true;
    for (uint32_t i = 0; i < count; i++) {
        cursor += bw_word_at(slots->at, i) < ring->cursor ? 1 : 0;
        is_rising &= i == 0 || bw_word_at(slots->at, i - 1) < bw_word_at(slots->at, i);
    }
    ring->cursor = cursor;
    ring->reach = count;
    loader->world->storage.renumbering = (bw_renumbering){slots->at, count};
    return bw_expect(slots, is_rising, "a list of slots");
}

/// Reads the ring, and fits it to this world's. It keeps its length where it can, so that spare
/// capacity changes no id.
static bool read_ring(bw_loader *loader, saved_ring *ring) {
    const uint32_t capacity = loader->world->env.def.max_bullets;
    bw_reader slots;
    if (!bw_check_item(loader, &ring_table, ring) ||
        !bw_expect(&loader->reader,
                   ring->lap != 0 && ring->length > 0 && ring->cursor <= ring->length &&
                       ring->reach <= ring->length,
                   ring_table.noun) ||
        (loader->purpose == BW_FOR_SAVE &&
         !(bw_read_blob(&loader->reader, &slots) &&
           (ring->reach <= capacity || renumber(loader, ring, &slots))))) {
        return false;
    }
    ring->length = bw_min_u32(ring->length, capacity);
    ring->cursor = bw_min_u32(ring->cursor, capacity);
    return bw_check_room(loader, "max_bullets", ring->reach, capacity);
}

static bool read_list(bw_loader *loader, saved_list *list, bw_stored_rows *stored) {
    if (!bw_check_item(loader, &list_table, list) ||
        !bw_expect(&loader->reader,
                   list->type != BW_NONE && list->count <= loader->world->storage.slot_count,
                   list_table.noun)) {
        return false;
    }
    *stored =
        (bw_stored_rows){.count = list->count, .kind = list->in_trees ? BW_TREE_ROW : BW_FREE_ROW};
    return bw_stored_rows_open(loader, stored);
}

static bool check(bw_loader *loader) {
    bw_storage *const storage = &loader->world->storage;
    saved_ring ring;
    if (!read_ring(loader, &ring)) {
        return false;
    }
    storage->slot_count = ring.reach;
    storage->leaf_count = storage->cold_count = 0;
    uint64_t count = 0;
    bw_unsee(storage->slots, ring.reach);
    bw_unsee(storage->leaves, ring.reach);
    bw_unsee(storage->new_colds, ring.reach);
    for (uint32_t i = 0; i < ring.list_count; i++) {
        saved_list list;
        bw_stored_rows stored;
        if (!read_list(loader, &list, &stored) ||
            !bw_expect(&loader->reader, count + list.count <= ring.reach, "a bullet") ||
            !bw_stored_rows_check(loader, &stored, (bw_bullet_id){ring.cursor, ring.lap})) {
            return false;
        }
        storage->leaf_count += list.in_trees ? list.count : 0;
        count += list.count;
    }
    // A slot that two bullets share leaves too few bits.
    for (uint32_t word = 0; word <= ring.reach / 32; word++) {
        storage->slots[word] |= storage->leaves[word];
        count -= bw_count_bits(storage->slots[word]);
    }
    return bw_expect(&loader->reader, count == 0, "a bullet");
}

static void take_slots(bw_index_set *taken, const uint32_t *slots, uint32_t reach) {
    for (uint32_t word = 0; word * 32 < reach; word++) {
        if (slots[word] != 0) {
            taken->words[word] = slots[word];
            bw_bit_set(taken->any, word);
            bw_bit_put(taken->full, word, slots[word] == ~0u);
            taken->count += bw_count_bits(slots[word]);
        }
    }
}

/// Keeps a load's renumbering for the host, in what a step works in.
static void keep_renumbering(bw_world *world) {
    bw_storage *const storage = &world->storage;
    storage->loaded = storage->renumbering;
    storage->loaded_at = world->env.step.end;
    storage->report.renumbered = storage->loaded.slots != NULL;
    if (storage->loaded.slots != NULL) {
        storage->loaded.slots = memcpy(world->contacts.queue.places, storage->loaded.slots,
                                       storage->loaded.count * sizeof(uint32_t));
    }
}

static void load(bw_loader *loader) {
    bw_rows *const rows = &loader->world->bullets.rows;
    saved_ring ring = {.lap = 1};
    (void)read_ring(loader, &ring);
    keep_renumbering(loader->world);
    loader->world->storage.cold_count = 0;
    bw_rows_clear(rows);
    rows->ring.cursor = ring.cursor;
    rows->ring.lap = ring.lap;
    rows->ring.length = ring.length;
    take_slots(&rows->ring.taken, loader->world->storage.slots, ring.reach);
    for (uint32_t i = 0; i < ring.list_count; i++) {
        saved_list saved;
        bw_stored_rows stored;
        if (read_list(loader, &saved, &stored)) {
            const uint32_t list = bw_list_for(saved.type, saved.in_trees);
            // Two versions that are alike may have become one.
            const bool shuffled = saved.shuffled || rows->lists[list].live > 0;
            bw_list_load(loader, &stored, rows, list);
            rows->lists[list].shuffled = shuffled;
        }
    }
}

static void copy_columns(bw_copier *copier, bw_rows *rows, uint32_t index) {
    const bw_block *const block = &rows->blocks[index];
    for (size_t k = 0; k < BW_COLUMN_COUNT; k++) {
        const bw_column *const column = &bw_column_table[k];
        // Only the step uses a leaf's anchor.
        const bool is_used = (column->used & bw_list_kind(block->list)) != 0 &&
                             !(bw_list_is_tree(block->list) && k == BW_COLUMN_anchor);
        if (!is_used || bw_block_first(rows, index, column->mask) == BW_NONE) {
            continue;
        }
        if (column->meaning != BW_MEANS_COLD) {
            // Kernels compute on unused rows too, whose numbers must stay harmless.
            const size_t count =
                column->meaning == BW_MEANS_RECORD || column->meaning == BW_MEANS_BIRTH
                    ? bw_block_words(block) * BW_GRANULE
                    : block->capacity;
            bw_copy(copier, bw_column_at(rows, column, index * BW_GRANULE), count * column->size);
            continue;
        }
        // Cold data is large, so it goes by the granule.
        for (uint32_t word = index, end = index + bw_block_words(block); word < end;) {
            const uint32_t first = word;
            while (word < end && rows->masks[column->mask][word] != 0) {
                word++;
            }
            const uint32_t row =
                bw_bit_next(rows->masks[column->mask], first * BW_GRANULE, word * BW_GRANULE);
            bw_copy(copier, &rows->cold[row], (word * BW_GRANULE - row) * sizeof(bw_cold));
            word++;
        }
    }
}

static void copy(bw_copier *copier, bw_world *world) {
    bw_rows *const rows = &world->bullets.rows;
    for (uint32_t i = 0; bw_is_rolling_back(copier) && i < rows->list_count; i++) {
        rows->lists[rows->order[i]] = (bw_list){.head = BW_NONE, .tail = BW_NONE};
        bw_registry_release(rows->types, bw_list_version(rows->order[i]));
    }
    if (!bw_is_rolling_back(copier)) {
        bw_nodes_compact(&world->bullets); // It changes the rows' nodes.
    }
    bw_copy(copier, rows, sizeof *rows);
    bw_copy_set(copier, &rows->ring.taken);
    bw_copy_members(copier, &rows->ring.taken, rows->ring.rows, sizeof(uint32_t));
    bw_copy_set(copier, &rows->granules);
    bw_copy_members(copier, &rows->granules, rows->block_of, sizeof(uint32_t));
    bw_copy_members(copier, &rows->granules, rows->summaries, sizeof(bw_summary));
    for (int mask = 0; mask < BW_MASK_COUNT; mask++) {
        bw_copy_members(copier, &rows->granules, rows->masks[mask], sizeof(uint32_t));
    }
    bw_copy(copier, rows->order, rows->list_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < rows->list_count; i++) {
        bw_list *const list = &rows->lists[rows->order[i]];
        bw_copy(copier, list, sizeof *list);
        for (uint32_t block = list->head; block != BW_NONE; block = rows->blocks[block].next) {
            bw_copy(copier, &rows->blocks[block], sizeof(bw_block));
            copy_columns(copier, rows, block);
        }
        if (bw_is_rolling_back(copier)) {
            bw_registry_hold(rows->types, bw_list_version(rows->order[i]));
        }
    }
    rows->sequence_is_stale |= bw_is_rolling_back(copier);
}

static uint64_t hash_bullet(bw_saver own, const bw_rows *rows, uint32_t row, bw_row_kind kind) {
    uint32_t masks = 1u << BW_LIVE;
    for (size_t i = 0; i < bw_saved_mask_count; i++) {
        const bw_saved_mask *const saved = &bw_saved_masks[i];
        if ((saved->kinds & kind) != 0 && !saved->is_look && bw_row_is(rows, row, saved->mask)) {
            masks |= 1u << saved->mask;
            bw_hash_word(&own.hash, i);
        }
    }
    for (size_t k = 0; k < BW_COLUMN_COUNT; k++) {
        const bw_column *const column = &bw_column_table[k];
        if ((column->saved & kind) == 0 || (masks >> column->mask & 1u) == 0) {
            continue;
        }
        const void *const value = bw_column_at(rows, column, row);
        if (column->meaning <= BW_MEANS_TICKS) {
            const float *const number = value;
            bw_hash_float(&own.hash, *number);
        } else if (column->meaning == BW_MEANS_COLD) {
            bw_hash_item(&own, &bw_cold_table, value);
        } else {
            bw_hash_bytes(&own.hash, value, column->size);
        }
    }
    if (kind == BW_TREE_ROW) {
        bw_hash_pair(&own.hash, rows->owner[row], rows->leaf[row]);
    }
    return own.hash.state;
}

/// It is a sum, since the order of the lists follows that in which their types were loaded.
/// Positions follow from the rest, but are hashed too, so that a kernel which strays shows at once.
static void hash_bullets(bw_saver *saver) {
    const bw_world *const world = saver->world;
    const bw_rows *const rows = &world->bullets.rows;
    uint64_t sum = 0;
    bw_saver own = *saver;
    bw_placement at;
    bw_placement_begin(&at);
    for (uint32_t place = 0; place < rows->list_count; place++) {
        const uint32_t list = rows->order[place];
        world->storage.numbers[bw_registry_index(BW_HOLDS_TYPE)][bw_list_version(list)] = 1;
        own.hash.state = rows->types->revisions[bw_list_version(list)].identity.key;
        for (uint32_t block = rows->lists[list].head; block != BW_NONE;
             block = rows->blocks[block].next) {
            bw_place_block(&world->bullets, block, world->env.step.end, BW_WANT_HIDDEN, &at);
            for (uint32_t i = bw_placement_next(&at, 0); i < at.count;
                 i = bw_placement_next(&at, i + 1)) {
                bw_hash hash = {hash_bullet(own, rows, block * BW_GRANULE + i, bw_list_kind(list))};
                bw_hash_vec3(&hash, bw_columns_get(at.placed.position, i));
                sum += hash.state;
            }
        }
    }
    bw_hash_pair(&saver->hash, rows->ring.cursor, rows->ring.lap);
    bw_hash_word(&saver->hash, sum);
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
    if (!bw_row_is(rows, row, BW_HAS_ARC) && bw_row_anchor(rows, row) < moment &&
        (rows->records[row].flags & BW_LATE) == 0) {
        const double t = bw_seconds_from(moment - bw_row_anchor(rows, row));
        const bw_vec a = bw_vec_from(type->def.acceleration);
        const bw_vec v = bw_vec_from((bw_vec3){rows->vx[row], rows->vy[row], rows->vz[row]});
        const bw_vec moved = bw_add_scaled(position, bw_add_scaled(v, a, 0.5 * t), t);
        bw_motion_anchor(rows, row,
                         (bw_motion){bw_vec3_from(moved), bw_vec3_from(bw_add_scaled(v, a, t))},
                         moment);
        bw_bit_clear(rows->masks[BW_HAS_ARC], row); // No field has begun to bend it.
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
            if (bw_row_is(rows, row, BW_HAS_COLD) && bw_list_type(rows, list)->needs_origin) {
                bw_shift(&rows->cold[row].origin, origin);
            }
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
    bw_rows_carve(&world->bullets.rows, arena, &world->types, &world->bullets.fields.pool,
                  world->env.def.max_bullets);
}

static const char *validate(const bw_world *world) {
    return bw_rows_validate(&world->bullets.rows);
}

const bw_subsystem bw_bullets_subsystem = {.name = "bullets",
                                           .carve = carve,
                                           .shift = shift_bullets,
                                           .validate = validate,
                                           .save = save,
                                           .check = check,
                                           .load = load,
                                           .hash = hash_bullets,
                                           .copy = copy};
