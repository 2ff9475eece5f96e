// Reading the rarer settings of a bullet type: its edges, its health and its falloff.
#include "file/read/keys.h"

static const char *const measures[] = {"age", "distance", NULL};
static const bw_quantity factor = {"a number from 0 to 1000", 0, 1000, .unit = 1};

static const bw_keys edges_keys = {
    "edges",
    (const bw_rule[]){
        {"wrap", BW_OTHER},
        {"reflect", BW_OTHER},
        {"count", BW_MEMBER(bw_edges, count), BW_NUMBER(bw_whole_or_unlimited)},
        {0},
    },
    NULL};

static const bw_keys shootable_keys = {
    "shootable",
    (const bw_rule[]){
        {"group", BW_MEMBER(bw_shootable, group), BW_GROUPS, BW_REQUIRED},
        {"health", BW_MEMBER(bw_shootable, health), BW_NUMBER(bw_positive)},
        {0},
    },
    NULL};

static const bw_keys falloff_keys = {
    "falloff",
    (const bw_rule[]){
        {"by", BW_MEMBER(bw_falloff, by), BW_CHOICE(measures), BW_REQUIRED},
        {"from", BW_MEMBER(bw_falloff, from), BW_NUMBER(bw_not_negative)},
        {"to", BW_MEMBER(bw_falloff, to), BW_NUMBER(bw_not_negative), BW_REQUIRED},
        {"keep", BW_MEMBER(bw_falloff, keep), BW_NUMBER(factor)},
        {0},
    },
    NULL};

const bw_keys bw_trait_keys = {
    "traits",
    (const bw_rule[]){
        {"edges", BW_MEMBER(bw_model_bullet, traits.edges), BW_MAP(edges_keys)},
        {"shootable", BW_MEMBER(bw_model_bullet, traits.shootable), BW_MAP(shootable_keys)},
        {"falloff", BW_MEMBER(bw_model_bullet, traits.falloff), BW_MAP(falloff_keys)},
        {0},
    },
    NULL};

/// Reads one side or a list of them, none of which may be among those that are `taken`.
static uint32_t read_sides(bw_file_reader *reader, const bw_yaml *edges, const char *key,
                           uint32_t taken) {
    static const char *const words[] = {"x",     "y",     "z",     "min_x", "max_x",
                                        "min_y", "max_y", "min_z", "max_z", NULL};
    static const uint32_t bits[] = {BW_SIDES_X,    BW_SIDES_Y,    BW_SIDES_Z,
                                    BW_SIDE_MIN_X, BW_SIDE_MAX_X, BW_SIDE_MIN_Y,
                                    BW_SIDE_MAX_Y, BW_SIDE_MIN_Z, BW_SIDE_MAX_Z};
    const bw_yaml *node = bw_yaml_get(edges, key);
    const bool is_one = bw_yaml_is(node, BW_YAML_TEXT);
    const uint32_t count = is_one ? 1 : bw_read_length(reader, node, key, BW_YAML_LIST, UINT32_MAX);
    uint32_t sides = 0;
    for (uint32_t i = 0; i < count && !bw_read_failed(reader); i++) {
        const bw_yaml *side = is_one ? node : &node->items[i];
        sides |= bits[bw_read_choice(reader, side, "side", words)];
        if ((sides & taken) != 0) {
            bw_mistake(reader->mistakes, side->place,
                       "a side cannot both 'wrap' and 'reflect': '%.60s' is in both", side->text);
        }
    }
    return sides;
}

static void read_edges(bw_file_reader *reader, const bw_yaml *node, bw_edges *edges) {
    edges->wrap = read_sides(reader, node, "wrap", 0);
    edges->reflect = read_sides(reader, node, "reflect", edges->wrap);
    edges->count = edges->count > UINT16_MAX ? BW_UNLIMITED : edges->count;
}

static void read_falloff(bw_file_reader *reader, const bw_yaml *node, bw_falloff *falloff) {
    falloff->keep = bw_yaml_get(node, "keep") ? falloff->keep : 0.0F;
    if (falloff->from <= falloff->to) {
        return;
    }
    if (bw_read_excuse(reader, &falloff->to, "at least 'from'")) {
        falloff->to = falloff->from;
    } else if (bw_read_excuse(reader, &falloff->from, "at most 'to'")) {
        falloff->from = falloff->to;
    } else {
        bw_read_wrong(reader, bw_yaml_get(node, "to"), "to", "at least 'from'");
    }
}

void bw_read_traits(bw_file_reader *reader, const bw_yaml *node, bw_model_bullet *bullet) {
    const bw_yaml *edges = bw_yaml_get(node, "edges");
    const bw_yaml *falloff = bw_yaml_get(node, "falloff");
    if (edges) {
        read_edges(reader, edges, &bullet->traits.edges);
    }
    if (falloff) {
        read_falloff(reader, falloff, &bullet->traits.falloff);
    }
    if (edges || falloff || bw_yaml_get(node, "shootable")) {
        bullet->def.traits = &bullet->traits;
    }
}
