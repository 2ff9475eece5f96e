// Checks that each attack's tree is linked soundly, and that its leaves and its rows agree.
#include "attacks/attack.h"

/// What a walk through the trees has met.
typedef struct tally {
    uint32_t nodes, leaves;
} tally;

static const char *validate_leaf(const bw_attacks *attacks, const bw_rows *rows, uint32_t attack,
                                 uint32_t node, uint64_t *place) {
    const uint32_t slot = bw_leaf_slot(&attacks->nodes, node);
    BW_REQUIRE(bw_index_set_has(&rows->ring.taken, slot), "a leaf has outlived its bullet");
    const uint32_t row = rows->ring.rows[slot];
    BW_REQUIRE(bw_list_is_tree(bw_row_list(rows, row)) && rows->node[row] == node &&
                   bw_owner_attack(rows->owner[row]) == attack,
               "a leaf's row does not lead back to it");
    const uint64_t own = (uint64_t)rows->owner[row] << 32 | rows->leaf[row];
    BW_REQUIRE(own >= *place, "the leaves of a tree are out of order");
    *place = own + 1;
    return NULL;
}

static const char *validate_tree(const bw_attacks *attacks, const bw_rows *rows, uint32_t attack,
                                 tally *met) {
    const bw_node *const items = attacks->nodes.items;
    const uint32_t leaves_before = met->leaves;
    uint64_t place = 0;
    uint32_t node = attacks->items[attack].root;
    BW_REQUIRE(items[node].parent == BW_NONE && items[node].next == BW_NONE, "a root has kin");
    while (node != BW_NONE) {
        const uint32_t child = items[node].child;
        BW_REQUIRE(++met->nodes <= attacks->nodes.count, "the trees have too many nodes");
        BW_REQUIRE(child != BW_NONE, "a node with no child has not been pruned");
        if ((child & BW_LEAF) == 0) {
            BW_REQUIRE(items[child].parent == node && items[child].previous == BW_NONE,
                       "a first child is mislinked");
            node = child;
            continue;
        }
        const char *const problem = validate_leaf(attacks, rows, attack, node, &place);
        BW_REQUIRE(problem == NULL, problem);
        met->leaves++;
        while (node != BW_NONE && items[node].next == BW_NONE) {
            node = items[node].parent;
        }
        if (node != BW_NONE) {
            const bw_node *const next = &items[items[node].next];
            BW_REQUIRE(next->previous == node && next->parent == items[node].parent,
                       "a sibling is mislinked");
            node = items[node].next;
        }
    }
    BW_REQUIRE(met->leaves - leaves_before == attacks->extras[attack].bullets,
               "an attack miscounts its bullets");
    return NULL;
}

const char *bw_attacks_validate(const bw_attacks *attacks, const bw_rows *rows) {
    const bw_pool *const pool = &attacks->pool;
    tally met = {0, 0};
    uint32_t moving = 0;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        const char *const problem = validate_tree(attacks, rows, i, &met);
        BW_REQUIRE(problem == NULL, problem);
        moving += bw_index_set_has(&attacks->moving, i) ? 1 : 0;
    }
    uint32_t leaf_rows = 0;
    for (uint32_t i = 0; i < rows->list_count; i++) {
        leaf_rows += bw_list_is_tree(rows->order[i]) ? rows->lists[rows->order[i]].live : 0;
    }
    BW_REQUIRE(met.nodes == attacks->nodes.count, "a node has leaked");
    BW_REQUIRE(met.leaves == leaf_rows, "a row in a tree has no leaf");
    BW_REQUIRE(moving == attacks->moving.count, "an attack that has ended is still moving");
    return NULL;
}
