// Goes through the leaves of each attack a run of siblings at a time. What needs a look at every
// leaf is done for all attacks at once, in loops that have no branch to guess.
#include "world/storage/trees.h"

#include "world/storage/references.h"
#include "world/storage/rows/scans.h"

#define LEAVES_AHEAD ((size_t)32)

bool bw_leaves_open(bw_leaf_reader *reader, bw_loader *loader) {
    uint32_t count = 0;
    reader->world = loader->world;
    reader->nodes = 0;
    reader->falls = reader->done = 0;
    for (size_t i = 0; i < BW_COUNT_OF(reader->shapes); i++) {
        reader->shapes[i].key = BW_NONE;
    }
    return bw_read(&loader->reader, &count, sizeof count) &&
           bw_expect(&loader->reader, count == loader->world->storage.leaf_count,
                     "an attack's leaf") &&
           bw_read_part(&loader->reader, (uint64_t)count * sizeof(bw_saved_leaf), &reader->leaves);
}

static void work_out_shape(bw_tree_shape *shape, const bw_pattern *pattern, uint32_t branch,
                           const bw_attack_extra *extra) {
    shape->leaves = shape->inner = 0;
    if (branch >= pattern->branch_count) {
        return;
    }
    bw_varied_branch varied;
    bw_branch_vary(&varied, pattern, branch, &extra->arguments);
    if (varied.branch->leaves == 0 || varied.branch->leaves > BW_MAX_ATTACK_BULLETS) {
        return;
    }
    bw_tree_builder builder;
    bw_tree_begin_branch(&builder, &varied);
    shape->leaves = varied.branch->leaves;
    shape->depth = builder.depth;
    for (uint32_t depth = 1; depth < builder.depth; depth++) {
        shape->sizes[depth] = builder.sizes[depth];
        shape->inner += shape->leaves / builder.sizes[depth];
    }
}

BW_INLINE const bw_tree_shape *shape_of(bw_leaf_reader *reader, const bw_attack *item,
                                        const bw_attack_extra *extra, uint32_t branch) {
    const uint32_t key = item->pattern << 8 | branch;
    bw_tree_shape *const shape =
        &reader->shapes[(item->pattern + branch) % BW_COUNT_OF(reader->shapes)];
    if (shape->key != key) {
        const bw_pattern *const pattern = bw_registry_data(&reader->world->patterns, item->pattern);
        work_out_shape(shape, pattern, branch, extra);
        shape->key = pattern->varies ? BW_NONE : key;
    }
    return shape;
}

BW_INLINE uint32_t leaf_count(const bw_leaf_reader *reader) {
    return (uint32_t)(bw_left(&reader->leaves) / sizeof(bw_saved_leaf));
}

/// The leaves from `first` up to `end`.
typedef struct span {
    const unsigned char *leaves;
    uint32_t first, end;
} span;

BW_INLINE uint32_t place_at(span all, uint32_t index) {
    return bw_leaf_at(all.leaves, index).place;
}

/// Takes the leaves under one node off the front of `rest`, if such a node has `size` places.
/// Places rise, so there are no more than if none had died. Were they not to, it still takes at
/// least one.
BW_INLINE span take_node(span *rest, uint32_t size) {
    const uint32_t first = rest->first;
    const uint32_t place = place_at(*rest, first);
    const uint32_t room = size - place % BW_MAX_ATTACK_BULLETS % size;
    uint32_t count = bw_min_u32(room, rest->end - first);
    uint32_t last = first + count - 1;
    if (place_at(*rest, last) >= place + room) {
        for (last = first, count--; count > 1; count -= count / 2) {
            last += place_at(*rest, last + count / 2) < place + room ? count / 2 : 0;
        }
    }
    rest->first = last + 1;
    return (span){rest->leaves, first, last + 1};
}

BW_INLINE span take_attack(bw_leaf_reader *reader, const bw_attack_extra *extra) {
    const span own = {reader->leaves.at, reader->done, reader->done + extra->bullets};
    reader->done = own.end;
    return own;
}

BW_INLINE uint32_t branch_of(span own) {
    return place_at(own, own.first) / BW_MAX_ATTACK_BULLETS;
}

bool bw_leaves_check_slots(bw_leaf_reader *reader) {
    const bw_storage *const storage = &reader->world->storage;
    const bw_slot_bits slots = {storage->leaves, storage->slot_count};
    const bool is_renumbered = storage->renumbering.slots != NULL;
    reader->falls = BW_KERNEL_FOR(reader->world->env.simd, bw_scan_leaves)(
        reader->leaves.at, leaf_count(reader), is_renumbered ? (bw_slot_bits){NULL, 0} : slots);
    bool good = reader->falls != BW_NONE;
    for (uint32_t i = 0; good && is_renumbered && i < leaf_count(reader); i++) {
        good = bw_flip_slots(slots, bw_slot_in(storage, bw_leaf_at(reader->leaves.at, i).slot), 1);
    }
    // There are as many leaves as there were bits, so none is left only if each has its own.
    return bw_expect(&reader->leaves,
                     good && bw_bit_next(slots.words, 0, slots.count) == slots.count,
                     "an attack's leaf");
}

/// The nodes between the root and the leaves of a branch.
static uint32_t count_inner(const bw_tree_shape *shape, span own) {
    uint32_t count = 0;
    for (uint32_t depth = 1; depth < shape->depth; depth++) {
        for (span rest = own; rest.first < rest.end; count++) {
            (void)take_node(&rest, shape->sizes[depth]);
        }
    }
    return count;
}

/// This holds if the attack's places rise, which is known only at the end.
BW_INLINE bool check_places(bw_leaf_reader *reader, const bw_attack *item,
                            const bw_attack_extra *extra) {
    span rest = take_attack(reader, extra);
    if (rest.first > 0) {
        reader->falls -= place_at(rest, rest.first) <= place_at(rest, rest.first - 1) ? 1 : 0;
    }
    reader->nodes += (uint64_t)extra->bullets + 1;
    while (rest.first < rest.end) {
        const span own = take_node(&rest, BW_MAX_ATTACK_BULLETS);
        const bw_tree_shape *const shape = shape_of(reader, item, extra, branch_of(own));
        if (place_at(own, own.end - 1) % BW_MAX_ATTACK_BULLETS >= shape->leaves) {
            return false;
        }
        if (shape->inner > 0) {
            reader->nodes +=
                own.end - own.first == shape->leaves ? shape->inner : count_inner(shape, own);
        }
    }
    return true;
}

bool bw_leaves_check(bw_leaf_reader *reader, const bw_attack *item, const bw_attack_extra *extra) {
    return bw_expect(&reader->leaves,
                     extra->bullets <= leaf_count(reader) - reader->done &&
                         check_places(reader, item, extra),
                     "an attack's leaf");
}

bool bw_leaves_check_end(const bw_leaf_reader *reader) {
    // Places may fall only where an attack begins, and those have been taken off.
    return bw_expect(&reader->leaves, reader->done == leaf_count(reader) && reader->falls == 0,
                     "an attack's leaf");
}

void bw_leaves_begin_load(bw_leaf_reader *reader) {
    bw_nodes *const nodes = &reader->world->bullets.attacks.nodes;
    bw_nodes_clear(nodes);
    nodes->untouched = leaf_count(reader);
}

/// A node whose children are being added.
typedef struct family {
    uint32_t parent;
    uint32_t youngest; ///< Or BW_NONE.
} family;

/// Makes `child`, which knows its parent and its elder sibling, the next of a family.
BW_INLINE void adopt(bw_node *items, family into, uint32_t child) {
    *(into.youngest == BW_NONE ? &items[into.parent].child : &items[into.youngest].next) = child;
}

/// Adds leaves to a family, and returns the last. Until the end of the load, the child of each is
/// its `owner`.
BW_INLINE uint32_t hang_leaves(bw_node *items, family into, span own, uint32_t owner) {
    adopt(items, into, own.first);
    bw_node *node = &items[own.first];
    for (uint32_t i = own.first; i < own.end; i++) {
        *node++ = (bw_node){into.parent, i - 1, i + 1, owner};
    }
    items[own.first].previous = into.youngest;
    items[own.end - 1].next = BW_NONE;
    return own.end - 1;
}

/// Adds the nodes at `depth` above some leaves to a family, with all that is under them, and
/// returns the last. It calls itself once for each of at most BW_MAX_LAYERS depths.
static uint32_t hang_nodes(bw_nodes *nodes, const bw_tree_shape *shape, uint32_t depth, family into,
                           span rest, uint32_t owner) {
    bw_node *const items = nodes->items;
    const uint32_t size = shape->sizes[depth];
    const bool is_lowest = depth + 1 == shape->depth;
    while (rest.first < rest.end) {
        const span own = take_node(&rest, size);
        const family below = {nodes->untouched++, BW_NONE};
        items[below.parent] = (bw_node){into.parent, into.youngest, BW_NONE, BW_NONE};
        adopt(items, into, below.parent);
        into.youngest = below.parent;
        (void)(is_lowest ? hang_leaves(items, below, own, owner)
                         : hang_nodes(nodes, shape, depth + 1, below, own, owner));
    }
    return into.youngest;
}

void bw_leaves_load(bw_leaf_reader *reader, uint32_t attack, bw_attack *item,
                    const bw_attack_extra *extra) {
    bw_nodes *const nodes = &reader->world->bullets.attacks.nodes;
    bw_node *const items = nodes->items;
    span rest = take_attack(reader, extra);
    family root = {nodes->untouched++, BW_NONE};
    item->root = root.parent;
    items[root.parent] = (bw_node){BW_NONE, BW_NONE, BW_NONE, BW_NONE};
    while (rest.first < rest.end) {
        const span own = take_node(&rest, BW_MAX_ATTACK_BULLETS);
        const bw_tree_shape *const shape = shape_of(reader, item, extra, branch_of(own));
        const uint32_t owner = bw_owner(attack, branch_of(own));
        root.youngest = shape->depth == 1 ? hang_leaves(items, root, own, owner)
                                          : hang_nodes(nodes, shape, 1, root, own, owner);
    }
}

/// Links up to four leaves with their bullets. It finds all their rows before it writes to any: in
/// many virtual machines a load waits for the address of each store before it.
BW_INLINE void link_leaves(const bw_rows *rows, bw_node *items, const unsigned char *leaves,
                           size_t first, size_t count, const bw_renumbering *renumbering) {
    uint32_t found[4];
    uint32_t owners[4];
    for (size_t k = 0; k < count; k++) {
        const uint32_t saved = bw_word_at(leaves, 2 * (first + k) + 1);
        const uint32_t slot = renumbering != NULL ? bw_renumbered(renumbering, saved) : saved;
        found[k] = rows->ring.rows[slot];
        owners[k] = items[first + k].child;
        items[first + k].child = BW_LEAF | slot;
    }
    for (size_t k = 0; k < count; k++) {
        rows->owner[found[k]] = owners[k];
        rows->leaf[found[k]] = bw_word_at(leaves, 2 * (first + k)) % BW_MAX_ATTACK_BULLETS;
        rows->node[found[k]] = (uint32_t)(first + k);
    }
}

void bw_leaves_end_load(const bw_leaf_reader *reader) {
    const bw_renumbering *const renumbering = &reader->world->storage.renumbering;
    const bw_rows rows = reader->world->bullets.rows;
    bw_nodes *const nodes = &reader->world->bullets.attacks.nodes;
    bw_node *const items = nodes->items;
    const unsigned char *const leaves = reader->leaves.at;
    const uint32_t count = leaf_count(reader);
    const bool is_renumbered = renumbering->slots != NULL;
    nodes->count = nodes->untouched;
    size_t i = 0;
    for (; !is_renumbered && i + 2 * LEAVES_AHEAD < count; i += 4) {
        // Attacks lie anywhere in the ring and in the rows.
        const uint32_t row = rows.ring.rows[bw_leaf_at(leaves, i + LEAVES_AHEAD).slot];
        bw_prefetch(&rows.ring.rows[bw_leaf_at(leaves, i + 2 * LEAVES_AHEAD).slot]);
        bw_prefetch(&rows.owner[row]);
        bw_prefetch(&rows.leaf[row]);
        bw_prefetch(&rows.node[row]);
        link_leaves(&rows, items, leaves, i, 4, NULL);
    }
    for (; i < count; i++) {
        link_leaves(&rows, items, leaves, i, 1, is_renumbered ? renumbering : NULL);
    }
}

static void move_node(bw_bullets *bullets, uint32_t from, uint32_t to) {
    bw_rows *const rows = &bullets->rows;
    bw_nodes *const nodes = &bullets->attacks.nodes;
    bw_node *const items = nodes->items;
    const bw_node node = items[to] = items[from];
    if (node.parent == BW_NONE) {
        const uint32_t row = rows->ring.rows[bw_leaf_slot(nodes, bw_tree_first_leaf(nodes, to))];
        bullets->attacks.items[bw_owner_attack(rows->owner[row])].root = to;
    } else {
        *(node.previous == BW_NONE ? &items[node.parent].child : &items[node.previous].next) = to;
    }
    if (node.next != BW_NONE) {
        items[node.next].previous = to;
    }
    if ((node.child & BW_LEAF) != 0) {
        rows->node[rows->ring.rows[bw_leaf_slot(nodes, to)]] = to;
        return;
    }
    for (uint32_t child = node.child; child != BW_NONE; child = items[child].next) {
        items[child].parent = to;
    }
}

void bw_nodes_compact(bw_bullets *bullets) {
    bw_nodes *const nodes = &bullets->attacks.nodes;
    if (nodes->untouched - nodes->count <= nodes->count + 64) {
        return;
    }
    // No node that is in use lacks a child.
    for (uint32_t node = nodes->first_free; node != BW_NONE; node = nodes->items[node].next) {
        nodes->items[node].child = BW_NONE;
    }
    for (uint32_t node = nodes->count, hole = 0; node < nodes->untouched; node++) {
        if (nodes->items[node].child != BW_NONE) {
            while (nodes->items[hole].child != BW_NONE) {
                hole++;
            }
            move_node(bullets, node, hole);
        }
    }
    nodes->untouched = nodes->count;
    nodes->first_free = BW_NONE;
}
