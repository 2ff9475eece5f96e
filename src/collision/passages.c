// Keeps passages in a list for each bullet. Those far down a list are also in a hash table by
// bullet and piece, which most bullets never touch.
#include "collision/passages.h"
#include "base/random.h"

#include <string.h>

/// A search looks at so many of a bullet's latest passages before it turns to the table.
#define WALKED 3u
/// The `chain` of a passage that is in no bucket.
#define UNFILED (BW_NONE - 1)

void bw_passages_carve(bw_passages *passages, bw_arena *arena, uint32_t capacity,
                       uint32_t max_bullets) {
    *passages = (bw_passages){.capacity = capacity, .first_free = BW_NONE, .bucket_bits = 1};
    while (4u << passages->bucket_bits < capacity) {
        passages->bucket_bits++;
    }
    const size_t buckets = (size_t)1 << passages->bucket_bits;
    passages->items = bw_arena_take(arena, capacity, sizeof(bw_passage));
    passages->buckets = bw_arena_take(arena, buckets, sizeof(uint32_t));
    passages->heads = bw_arena_take(arena, max_bullets, sizeof(uint32_t));
    bw_index_set_carve(&passages->owners, arena, max_bullets);
    if (passages->buckets != NULL) {
        memset(passages->buckets, 0xFF, buckets * sizeof(uint32_t));
    }
}

static uint32_t bucket_of(const bw_passages *passages, uint32_t slot, uint32_t piece) {
    return bw_mix(slot, piece) >> (32 - passages->bucket_bits);
}

static uint32_t index_of(const bw_passages *passages, uint32_t slot, uint32_t piece) {
    uint32_t i = bw_passages_first(passages, slot);
    for (uint32_t walked = 0; walked < WALKED && i != BW_NONE; walked++) {
        if (passages->items[i].piece == piece) {
            return i;
        }
        i = passages->items[i].next;
    }
    i = i != BW_NONE ? passages->buckets[bucket_of(passages, slot, piece)] : BW_NONE;
    while (i != BW_NONE && (passages->items[i].slot != slot || passages->items[i].piece != piece)) {
        i = passages->items[i].chain;
    }
    return i;
}

const bw_passage *bw_passages_find(const bw_passages *passages, const bw_targets *targets,
                                   uint32_t slot, uint32_t piece) {
    const uint32_t i = index_of(passages, slot, piece);
    return i != BW_NONE && passages->items[i].generation == bw_piece_generation(targets, piece)
               ? &passages->items[i]
               : NULL;
}

static void file(bw_passages *passages, uint32_t index) {
    bw_passage *const passage = &passages->items[index];
    if (passage->chain == UNFILED) {
        uint32_t *const bucket =
            &passages->buckets[bucket_of(passages, passage->slot, passage->piece)];
        passage->chain = *bucket;
        *bucket = index;
    }
}

bw_passage *bw_passages_add(bw_passages *passages, uint32_t slot, uint32_t piece) {
    uint32_t i = passages->first_free;
    if (i != BW_NONE) {
        passages->first_free = passages->items[i].next;
        bw_passage_fetch(passages, passages->first_free);
    } else {
        i = passages->untouched++;
    }
    passages->items[i] = (bw_passage){
        .slot = slot, .piece = piece, .next = bw_passages_first(passages, slot), .chain = UNFILED};
    uint32_t pushed = i; // Out of a search's walk.
    for (uint32_t walked = 0; walked < WALKED && pushed != BW_NONE; walked++) {
        pushed = passages->items[pushed].next;
    }
    if (pushed != BW_NONE) {
        file(passages, pushed);
    }
    passages->heads[slot] = i;
    bw_index_set_put(&passages->owners, slot, true);
    passages->count++;
    return &passages->items[i];
}

void bw_passages_demote(bw_passages *passages, uint32_t slot, bw_passage *older) {
    const uint32_t latest = passages->heads[slot];
    passages->heads[slot] = passages->items[latest].next;
    passages->items[latest].next = older->next;
    older->next = latest;
    file(passages, latest);
}

bw_passage *bw_passages_mark(bw_passages *passages, const bw_targets *targets, uint32_t slot,
                             uint32_t piece, bw_passage_flag flag) {
    const uint32_t i = index_of(passages, slot, piece);
    if (i == BW_NONE && passages->count == passages->capacity) {
        return NULL;
    }
    bw_passage *const passage =
        i != BW_NONE ? &passages->items[i] : bw_passages_add(passages, slot, piece);
    const uint32_t generation = bw_piece_generation(targets, piece);
    passage->flags = (passage->generation == generation ? passage->flags : 0) | flag;
    passage->generation = generation;
    return passage;
}

/// Frees the passage that a link of its bullet's list leads to.
static void unlink_passage(bw_passages *passages, uint32_t *link) {
    const uint32_t index = *link;
    bw_passage *const old = &passages->items[index];
    if (old->chain != UNFILED) {
        uint32_t *chain = &passages->buckets[bucket_of(passages, old->slot, old->piece)];
        while (*chain != index) {
            chain = &passages->items[*chain].chain;
        }
        *chain = old->chain;
    }
    *link = old->next;
    if (passages->heads[old->slot] == BW_NONE) {
        bw_index_set_remove(&passages->owners, old->slot);
    }
    passages->shots -= old->flags == BW_PASSAGE_SHOT ? 1 : 0;
    old->next = passages->first_free;
    passages->first_free = index;
    passages->count--;
}

bool bw_passages_tidy(bw_passages *passages, const bw_targets *targets, uint32_t slot) {
    if (bw_passages_first(passages, slot) == BW_NONE) {
        return false;
    }
    uint32_t recent = 0;
    uint32_t flags = 0;
    for (uint32_t *link = &passages->heads[slot]; *link != BW_NONE;) {
        bw_passage *const passage = &passages->items[*link];
        if (bw_passage_is(passage, targets, BW_PASSAGE_RECENT) && ++recent > BW_RECENT_HITS) {
            passage->flags &= ~(uint32_t)BW_PASSAGE_RECENT;
        }
        if (passage->flags != BW_PASSAGE_SHOT &&
            (passage->flags == 0 ||
             passage->generation != bw_piece_generation(targets, passage->piece))) {
            unlink_passage(passages, link);
        } else {
            flags |= passage->flags;
            link = &passage->next;
        }
    }
    return (flags & BW_PASSAGE_OPEN) != 0;
}

bw_ticks bw_passages_shot_due(const bw_passages *passages, uint32_t slot, bw_bullet_id shooter) {
    const uint32_t i = index_of(passages, slot, BW_SHOT_BY + shooter.index);
    return i != BW_NONE && passages->items[i].generation == shooter.generation
               ? passages->items[i].due
               : 0;
}

bw_passage *bw_passages_note_shot(bw_passages *passages, uint32_t slot, bw_bullet_id shooter,
                                  bw_ticks due) {
    const uint32_t i = index_of(passages, slot, BW_SHOT_BY + shooter.index);
    if (i == BW_NONE && passages->count == passages->capacity) {
        return NULL;
    }
    bw_passage *const passage = i != BW_NONE
                                    ? &passages->items[i]
                                    : bw_passages_add(passages, slot, BW_SHOT_BY + shooter.index);
    passages->shots += i == BW_NONE ? 1 : 0;
    passage->flags = BW_PASSAGE_SHOT;
    passage->generation = shooter.generation;
    passage->due = due;
    return passage;
}

void bw_passages_prune_shots(bw_passages *passages, const bw_rows *rows) {
    for (uint32_t slot = bw_index_set_next(&passages->owners, 0);
         slot != BW_NONE && passages->shots > 0;
         slot = bw_index_set_next(&passages->owners, slot + 1)) {
        for (uint32_t *link = &passages->heads[slot]; *link != BW_NONE;) {
            bw_passage *const passage = &passages->items[*link];
            if (passage->flags == BW_PASSAGE_SHOT && !bw_passage_is_shot(passage, rows)) {
                unlink_passage(passages, link);
            } else {
                link = &passage->next;
            }
        }
    }
}

void bw_passages_forget(bw_passages *passages, uint32_t slot) {
    while (bw_passages_first(passages, slot) != BW_NONE) {
        unlink_passage(passages, &passages->heads[slot]);
    }
}

void bw_passages_clear(bw_passages *passages) {
    // One that is free empties a bucket that is to be emptied anyway.
    for (uint32_t i = 0; i < passages->untouched; i++) {
        passages->buckets[bucket_of(passages, passages->items[i].slot, passages->items[i].piece)] =
            BW_NONE;
    }
    bw_index_set_clear(&passages->owners);
    passages->count = passages->shots = passages->untouched = 0;
    passages->first_free = BW_NONE;
}

const char *bw_passages_validate(const bw_passages *passages, const bw_index_set *bullets) {
    const bw_index_set *const owners = &passages->owners;
    uint32_t count = 0;
    for (uint32_t slot = bw_index_set_next(owners, 0); slot != BW_NONE;
         slot = bw_index_set_next(owners, slot + 1)) {
        BW_REQUIRE(bw_index_set_has(bullets, slot), "a passage has outlived its bullet");
        for (uint32_t i = passages->heads[slot]; i != BW_NONE; i = passages->items[i].next) {
            BW_REQUIRE(++count <= passages->count &&
                           index_of(passages, slot, passages->items[i].piece) == i,
                       "a passage is mislinked");
        }
    }
    BW_REQUIRE(count == passages->count, "a passage has leaked");
    return NULL;
}
