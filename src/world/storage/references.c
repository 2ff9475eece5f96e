// What each kind of reference is in a hash, and in a snapshot or a save.
//
// | Reference         | Stored as                            | Hashed as                |
// | A definition's id | The writer's id, which is listed     | Its key                  |
// | A version         | Its place in that list from 1, or 0  | Its key                  |
// | Groups            | The writer's bits, which are named   | Their names              |
// | A piece           | Its target's or its part's own index | Likewise                 |
#include "world/storage/references.h"

/// Marks the index of a part.
#define PART 0x80000000u

/// An id that is not null and names nothing.
static const bw_handle stale = {0, UINT32_MAX};

static uint32_t piece_out(const bw_targets *targets, uint32_t piece) {
    return piece != BW_NONE && bw_piece_is_part(targets, piece)
               ? PART | (piece - bw_part_piece(targets, 0))
               : piece;
}

/// One that this world has no room for has ended, so it gets an index that names nothing.
static uint32_t piece_in(const bw_targets *targets, uint32_t stored) {
    const uint32_t index = stored & ~PART;
    if (stored == 0 || stored == BW_NONE) {
        return stored;
    }
    if (index >= BW_MAX_TARGETS || (index == stored && bw_piece_is_part(targets, index))) {
        return bw_part_piece(targets, BW_MAX_TARGETS);
    }
    return index == stored ? index : bw_part_piece(targets, index);
}

uint32_t bw_groups_mapped(const bw_group_map *map, uint32_t groups) {
    uint32_t mapped = 0;
    for (uint32_t bits = groups; bits != 0; bits &= bits - 1) {
        mapped |= 1u << map->bits[bw_lowest_bit(bits)];
    }
    return mapped;
}

/// A mask of all groups but some is hashed by those, so that it stays as more are named.
static uint32_t hash_groups(const bw_names *names, uint32_t groups) {
    const bool is_inverse = bw_count_bits(groups) > BW_GROUP_COUNT / 2;
    uint32_t sum = is_inverse ? 1 : 0;
    for (uint32_t bits = is_inverse ? ~groups : groups; bits != 0; bits &= bits - 1) {
        const uint32_t bit = bw_lowest_bit(bits);
        sum += bit < names->count ? bw_tag_of(names->items[bit].text) : bw_mix(0, bit);
    }
    return sum;
}

static bool refer_in_hash(const bw_codec *codec, bw_member_kind kind, void *value) {
    const bw_world *const world = codec->world;
    uint32_t *const words = value;
    if (kind <= BW_HOLDS_MESH) {
        const bw_registry *const registry = world->types.peers[bw_registry_index(kind)];
        const uint32_t version =
            bw_is_version(kind) ? *words
                                : bw_registry_current(registry, (bw_handle){words[0], words[1]});
        if (version != BW_NONE) {
            world->storage.numbers[bw_registry_index(kind)][version] = 1;
        }
        if (bw_is_version(kind)) {
            words[0] = version != BW_NONE ? (uint32_t)registry->revisions[version].identity.key : 0;
        } else {
            words[0] = (uint32_t)bw_registry_key(registry, (bw_handle){words[0], words[1]});
            words[1] = words[1] != 0;
        }
    } else if (kind == BW_HOLDS_PARAMETER_ID && words[1] != 0) {
        words[0] = bw_tag_of(world->parameters.names.items[words[0]].text);
        words[1] = 1;
    } else if (kind == BW_HOLDS_GROUPS) {
        *words = hash_groups(&world->groups, *words);
    } else if (kind == BW_HOLDS_PIECE) {
        *words = piece_out(&world->targets, *words);
    }
    return true;
}

static bool refer_out(const bw_codec *codec, bw_member_kind kind, void *value) {
    const bw_world *const world = codec->world;
    uint32_t *const words = value;
    if (bw_is_version(kind)) {
        *words = *words != BW_NONE ? world->storage.numbers[bw_registry_index(kind)][*words] : 0;
    } else if (bw_is_definition_id(kind)) {
        uint32_t *const numbers = world->storage.numbers[bw_registry_index(kind)];
        const uint32_t version = bw_registry_current(world->types.peers[bw_registry_index(kind)],
                                                     (bw_handle){words[0], words[1]});
        if (version != BW_NONE && numbers[version] == 0) {
            numbers[version] = 1;
        }
    } else if (kind == BW_HOLDS_PIECE) {
        *words = piece_out(&world->targets, *words);
    }
    return true;
}

bw_saver bw_saver_for(const bw_world *world, bw_purpose purpose) {
    return (bw_saver){.purpose = purpose,
                      .codec = {.refer = purpose == BW_FOR_HASH         ? refer_in_hash
                                         : purpose == BW_FOR_CHECKPOINT ? NULL
                                                                        : refer_out,
                                .world = world},
                      .world = world};
}

const bw_match *bw_match_of(const bw_matches *matches, bw_handle saved) {
    uint32_t low = bw_min_u32(matches->replaced, matches->count);
    for (uint32_t high = matches->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (matches->items[middle].saved.index < saved.index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low < matches->count && BW_SAME_ID(matches->items[low].saved, saved)) {
        return &matches->items[low];
    }
    for (uint32_t i = 0; i < bw_min_u32(matches->replaced, matches->count); i++) {
        if (BW_SAME_ID(matches->items[i].saved, saved)) {
            return &matches->items[i];
        }
    }
    return NULL;
}

/// An id that is not listed was stale, and stays as it is if it can never name anything here.
static bw_handle definition_in(const bw_world *world, uint32_t kind, bw_handle saved) {
    const bw_match *const match = bw_match_of(&world->storage.matches[kind], saved);
    const bw_pool *const ids = &world->types.peers[kind]->ids;
    if (match != NULL) {
        return match->id;
    }
    const bool is_past = saved.index < ids->taken.capacity &&
                         saved.generation <= ids->last_generation &&
                         !bw_pool_has(ids, saved.index, saved.generation);
    return is_past ? saved : stale;
}

static bool parameter_in(const bw_storage *storage, uint32_t *words) {
    if (words[0] >= storage->parameter_count ||
        storage->saved_parameters[words[0]].generation != words[1]) {
        return false;
    }
    words[1] = storage->parameters[words[0]].generation;
    words[0] = storage->parameters[words[0]].index;
    return true;
}

uint32_t bw_renumbered(const bw_renumbering *renumbering, uint32_t slot) {
    for (uint32_t low = 0, high = renumbering->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const uint32_t old = bw_word_at(renumbering->slots, middle);
        if (old == slot) {
            return middle;
        }
        low = old < slot ? middle + 1 : low;
        high = old < slot ? high : middle;
    }
    return BW_NONE;
}

bool bw_id_in(const bw_world *world, bw_member_kind kind, uint32_t *words) {
    bw_handle id = {words[0], words[1]};
    if (id.generation == 0) {
        id.index = 0;
    } else if (kind == BW_HOLDS_PARAMETER_ID) {
        return parameter_in(&world->storage, words);
    } else if (kind == BW_HOLDS_BULLET_ID) {
        id.index = bw_slot_in(&world->storage, id.index);
        id = id.index < world->env.def.max_bullets ? id : stale;
    } else {
        id = definition_in(world, bw_registry_index(kind), id);
    }
    memcpy(words, &id, sizeof id);
    return true;
}

static bool refer_in(const bw_codec *codec, bw_member_kind kind, void *value) {
    const bw_world *const world = codec->world;
    const bw_storage *const storage = &world->storage;
    uint32_t *const words = value;
    if (bw_is_version(kind)) {
        const bw_matches *const matches = &storage->matches[bw_registry_index(kind)];
        const uint32_t number = *words;
        *words = number - 1 < matches->count ? matches->items[number - 1].version : BW_NONE;
        return number == 0 || *words != BW_NONE;
    }
    if (kind == BW_HOLDS_GROUPS) {
        *words = bw_groups_mapped(&storage->groups, *words);
    } else if (kind == BW_HOLDS_PIECE) {
        *words = piece_in(&world->targets, *words);
    } else if (kind == BW_HOLDS_SLOT) {
        *words = bw_slot_in(storage, *words);
    } else {
        return bw_id_in(world, kind, words);
    }
    return true;
}

bw_loader bw_loader_for(bw_world *world, bw_purpose purpose, bw_reader reader) {
    return (bw_loader){
        .reader = reader,
        .purpose = purpose,
        .codec = {.refer = purpose == BW_FOR_CHECKPOINT ? NULL : refer_in, .world = world},
        .world = world};
}
