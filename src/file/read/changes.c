// Reading changes: a bullet's own, and those that a phase, a `fire` entry or a field orders.
#include "file/read/keys.h"
#include "file/read/no_effect.h"

const char *const bw_heading_words[] = {"velocity", "world", "normal", "target", NULL};

/// The keys of a bw_effects, which is the `effects` of `type`.
// clang-format off
#define EFFECT_RULES(type)                                                                         \
    {"aim", BW_MEMBER(type, effects.aim), BW_GROUPS},                                              \
    {"turn", BW_MEMBER(type, effects.turn), BW_NUMBER(bw_angle)},                                  \
    {"speed", BW_MEMBER(type, effects.speed), BW_NUMBER(bw_not_negative)},                         \
    {"over", BW_MEMBER(type, effects.over), BW_NUMBER(bw_not_negative)},                           \
    {"fire", BW_MEMBER(type, effects.fire), BW_REFERENCE(BW_SECTION_PATTERNS)},                    \
    {"heading", BW_MEMBER(type, effects.heading), BW_CHOICE(bw_heading_words)},                    \
    {"groups", BW_MEMBER(type, effects.groups), BW_GROUPS},                                        \
    {"inherit", BW_MEMBER(type, effects.inherit), BW_NUMBER(bw_share)},                            \
    {"become", BW_MEMBER(type, effects.become), BW_REFERENCE(BW_SECTION_BULLETS)},                 \
    {"end", BW_MEMBER(type, effects.end), BW_BOOL}
// clang-format on

static const char *const contacts[] = {"hit", "bounce", "graze", "edge", NULL};
static const bw_trigger contact_triggers[] = {BW_TRIGGER_HIT, BW_TRIGGER_BOUNCE, BW_TRIGGER_GRAZE,
                                              BW_TRIGGER_EDGE};

static const bw_keys near_keys = {
    "near",
    (const bw_rule[]){
        {"groups", BW_MEMBER(bw_change, groups), BW_GROUPS},
        {"within", BW_MEMBER(bw_change, within), BW_NUMBER(bw_not_negative), BW_REQUIRED},
        {0},
    },
    NULL};

const bw_keys bw_change_keys = {
    "change",
    (const bw_rule[]){
        {"at", BW_MEMBER(bw_change, at), BW_NUMBER(bw_not_negative)},
        {"every", BW_MEMBER(bw_change, every), BW_NUMBER(bw_positive)},
        {"count", BW_MEMBER(bw_change, count), BW_NUMBER(bw_count_or_unlimited)},
        {"when", BW_MEMBER(bw_change, trigger), BW_CHOICE(contacts)},
        {"near", BW_MAP(near_keys)},
        EFFECT_RULES(bw_change),
        {0},
    },
    NULL};

const bw_keys bw_cancel_keys = {
    "cancel",
    (const bw_rule[]){
        {"sphere", BW_OTHER},
        {"box", BW_OTHER},
        {"capsule", BW_OTHER},
        {"plane", BW_OTHER},
        {"bullet", BW_MEMBER(bw_filter, type), BW_REFERENCE(BW_SECTION_BULLETS)},
        {"bullets", BW_OTHER},
        {"team", BW_MEMBER(bw_filter, team), BW_NUMBER(bw_team_number)},
        {"except_team", BW_MEMBER(bw_filter, except_team), BW_NUMBER(bw_team_number)},
        {"include_inactive", BW_MEMBER(bw_filter, include_inactive), BW_BOOL},
        {0},
    },
    NULL};

_Static_assert(offsetof(bw_model_order, filter) == 0, "an order takes a filter's keys as they are");

const bw_keys bw_order_keys = {"order", (const bw_rule[]){EFFECT_RULES(bw_model_order), {0}},
                               &bw_cancel_keys};

void bw_read_repeats(bw_file_reader *reader, const bw_yaml *map, const char *what, double *every,
                     uint32_t *count) {
    const bw_yaml *interval = bw_yaml_get(map, "every");
    if (interval && *every < BW_MIN_INTERVAL && !bw_read_is_waiting(reader, every)) {
        bw_read_wrong(reader, interval, "every", "at least 0.0001");
    } else if (interval && !bw_yaml_get(map, "count")) {
        *count = BW_UNLIMITED;
    } else if (!interval && (*count > 1 || bw_read_is_waiting(reader, count))) {
        bw_mistake(reader->mistakes, map->place, "%s with a 'count' is missing 'every'", what);
    }
    *every = interval ? fmax(*every, BW_MIN_INTERVAL) : *every;
}

static void require_effect(bw_file_reader *reader, const bw_yaml *node) {
    if (!bw_has_any_key(node, "aim turn speed fire become end")) {
        bw_mistake(reader->mistakes, node->place,
                   "a change needs an effect: 'aim', 'turn', 'speed', 'fire', 'become' or 'end'");
    }
}

static void read_change(bw_file_reader *reader, const bw_yaml *node, bw_change *change) {
    enum { AT, WHEN, NEAR };
    static const char *const triggers[] = {[AT] = "at", [WHEN] = "when", [NEAR] = "near", NULL};
    static const char *const timing[] = {"every", "count", NULL};
    *change = bw_change_default(BW_TRIGGER_TIME);
    if (!bw_read_map(reader, node, "changes", &bw_change_keys, change)) {
        return;
    }
    const uint32_t trigger = bw_read_one_of(reader, node, triggers, true);
    if (trigger == AT) {
        bw_read_repeats(reader, node, "a change", &change->every, &change->count);
    } else {
        change->trigger = trigger == WHEN ? contact_triggers[change->trigger] : BW_TRIGGER_NEAR;
        bw_read_none_of(reader, node, timing, "a change without 'at'");
    }
    require_effect(reader, node);
}

void bw_read_changes(bw_file_reader *reader, const bw_yaml *node, bw_bullet_def *def) {
    def->change_count = bw_read_length(reader, node, "changes", BW_YAML_LIST, BW_MAX_CHANGES);
    bw_change *changes = bw_read_take(reader, node, def->change_count, sizeof *changes);
    for (uint32_t i = 0; changes && i < def->change_count; i++) {
        read_change(reader, &node->items[i], &changes[i]);
    }
    def->changes = changes;
}

void bw_read_filter_types(bw_file_reader *reader, const bw_yaml *map, uint32_t limit,
                          bw_filter *filter) {
    const bw_yaml *node = bw_yaml_get(map, "bullets");
    if (!node) {
        return;
    }
    const bool is_one = node->kind == BW_YAML_TEXT;
    const uint32_t count =
        is_one ? 1 : bw_read_length(reader, node, "bullets", BW_YAML_LIST, limit);
    if (count == 0) {
        bw_mistake(reader->mistakes, node->place,
                   "'bullets' must name a bullet: leave it out to pick every kind");
    }
    bw_bullet_type_id *types = bw_read_take(reader, node, count, sizeof *types);
    for (uint32_t i = 0; types && i < count; i++) {
        bw_read_reference(reader, is_one ? node : &node->items[i], "bullets", BW_SECTION_BULLETS,
                          &types[i]);
    }
    filter->types = types;
    filter->type_count = types ? count : 0;
}

bw_model_order bw_model_order_default(void) {
    return (bw_model_order){.filter = bw_filter_default(), .effects = bw_effects_default()};
}

void bw_read_cancel(bw_file_reader *reader, const bw_yaml *node, bw_filter *filter) {
    bw_read_map(reader, node, "cancel", &bw_cancel_keys, filter);
    bw_read_shape(reader, node, false, &filter->region);
    bw_read_filter_types(reader, node, BW_MAX_FILTER_TYPES, filter);
}

void bw_read_order(bw_file_reader *reader, const bw_yaml *node, uint32_t most_types,
                   bw_model_order *order) {
    if (!bw_read_map(reader, node, "change", &bw_order_keys, order)) {
        return;
    }
    bw_read_shape(reader, node, false, &order->filter.region);
    bw_read_filter_types(reader, node, most_types, &order->filter);
    require_effect(reader, node);
    bw_check_effect_keys(reader, node, &order->effects, false);
    if (!bw_array_add(&reader->file->orders, (const void *)&order, 1, sizeof(bw_model_order *))) {
        bw_mistake_memory(reader->mistakes, node->place);
    }
}
