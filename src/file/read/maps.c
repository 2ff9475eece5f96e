// Reading a map by its table of keys, and numbers that vary.
#include "file/read/keys.h"
#include "file/read/no_effect.h"

#include <string.h>

static const bw_rule *find_rule(const bw_keys *keys, const char *key) {
    for (; keys; keys = keys->more) {
        for (const bw_rule *rule = keys->rules; rule->key; rule++) {
            if (rule->key[0] == key[0] && strcmp(rule->key, key) == 0) {
                return rule;
            }
        }
    }
    return NULL;
}

static void report_unknown_key(bw_file_reader *reader, const bw_yaml *key, const bw_yaml *value,
                               const bw_keys *keys) {
    const bool stands_alone = value->kind == BW_YAML_EMPTY;
    if (stands_alone && strchr(key->text, ':')) {
        bw_mistake(reader->mistakes, key->place, "unknown key '%.60s'; put a space after the colon",
                   key->text);
    } else if (stands_alone && strchr(key->text, ')')) {
        bw_mistake(reader->mistakes, key->place,
                   "unknown key '%.60s'; put quotes round an expression that has a comma",
                   key->text);
    } else if (stands_alone && key->count > 0 && strspn(key->text, "0123456789") == key->count) {
        bw_mistake(reader->mistakes, key->place,
                   "unknown key '%.60s'; write decimals with a point, not a comma", key->text);
    }
    bw_suggestion suggestion = {.wrong = key->text};
    for (; keys; keys = keys->more) {
        for (const bw_rule *rule = keys->rules; rule->key; rule++) {
            bw_suggestion_offer(&suggestion, rule->key);
        }
    }
    bw_mistake_unknown(reader->mistakes, key->place, "key", &suggestion);
}

/// The member's size, and whether the number is whole, tell its type.
static bw_number_type type_of(const bw_rule *rule) {
    if (rule->size == sizeof(double)) {
        return rule->quantity->is_whole ? BW_AS_LARGE : BW_AS_DOUBLE;
    }
    return rule->quantity->is_whole ? BW_AS_COUNT : BW_AS_FLOAT;
}

static void read_axis(bw_file_reader *reader, const bw_yaml *node, const char *key, bw_vec3 *axis) {
    bw_read_vector_member(reader, node, key, 0.0F, axis);
    float *const parts[] = {&axis->x, &axis->y, &axis->z};
    for (size_t i = 0; i < 3 && bw_length(bw_vec_from(*axis)) < BW_SMALLEST_POSITIVE; i++) {
        *parts[i] = bw_read_excuse(reader, parts[i], "a direction") ? 1.0F : *parts[i];
    }
    if (bw_vec3_is_zero(*axis)) {
        bw_mistake(reader->mistakes, node->place, "'%s' must not be zero: it is a direction", key);
    }
}

static void apply_rule(bw_file_reader *reader, const bw_yaml *node, const bw_rule *rule,
                       void *member) {
    const char *key = rule->key;
    switch (rule->meaning) {
    case BW_MEANS_NUMBER:
        node = rule->varies ? bw_read_variations(reader, node, key, rule->quantity, rule->field)
                            : node;
        bw_read_member(reader, node, key, rule->quantity, member, type_of(rule));
        break;
    case BW_MEANS_VECTOR:
        bw_read_vector_member(reader, node, key, 0.0F, member);
        break;
    case BW_MEANS_AXIS:
        read_axis(reader, node, key, member);
        break;
    case BW_MEANS_BOOL:
        *(bw_bool *)member = bw_read_bool(reader, node, key);
        break;
    case BW_MEANS_CHOICE:
        *(uint32_t *)member = bw_read_choice(reader, node, key, rule->choices);
        break;
    case BW_MEANS_GROUPS:
        *(uint32_t *)member = bw_read_groups(reader, node, key);
        break;
    case BW_MEANS_COLOR:
        *(uint32_t *)member = bw_read_color(reader, node, key);
        break;
    case BW_MEANS_REFERENCE:
        bw_read_reference(reader, node, key, rule->section, member);
        break;
    case BW_MEANS_MAP:
        bw_read_map(reader, node, key, rule->keys, member);
        break;
    case BW_MEANS_OTHER:
        break;
    }
}

bool bw_read_map(bw_file_reader *reader, const bw_yaml *node, const char *key, const bw_keys *keys,
                 void *object) {
    const uint32_t count = bw_read_length(reader, node, key, BW_YAML_MAP, UINT32_MAX);
    for (uint32_t i = 0; i < count && !bw_read_failed(reader); i++) {
        if (!find_rule(keys, bw_yaml_key(node, i)->text)) {
            report_unknown_key(reader, bw_yaml_key(node, i), bw_yaml_value(node, i), keys);
        }
    }
    // In the table's order, so that the order of keys in the file changes nothing.
    for (; node && keys && !bw_read_failed(reader); keys = keys->more) {
        for (const bw_rule *rule = keys->rules; rule->key; rule++) {
            const bw_yaml *value = bw_yaml_get(node, rule->key);
            if (value && rule->meaning != BW_MEANS_OTHER) {
                apply_rule(reader, value, rule, (char *)object + rule->offset);
            } else if (!value && rule->is_required) {
                bw_mistake(reader->mistakes, node->place, "'%.127s' is missing the key '%s'", key,
                           rule->key);
            }
        }
    }
    return !bw_read_failed(reader);
}

uint32_t bw_read_one_of(bw_file_reader *reader, const bw_yaml *map, const char *const *choices,
                        bool is_required) {
    uint32_t found = BW_NOT_FOUND;
    for (uint32_t i = 0; choices[i]; i++) {
        const bw_yaml *value = bw_yaml_get(map, choices[i]);
        if (value && found != BW_NOT_FOUND) {
            bw_mistake(reader->mistakes, value[-1].place, "give only one of '%s' and '%s'",
                       choices[found], choices[i]);
        }
        found = value ? i : found;
    }
    if (found == BW_NOT_FOUND && is_required) {
        bw_suggestion all = {.wrong = ""};
        for (uint32_t i = 0; choices[i]; i++) {
            bw_suggestion_offer(&all, choices[i]);
        }
        bw_mistake(reader->mistakes, map->place, "missing one of the keys %s", all.choices);
    }
    return bw_read_failed(reader) ? BW_NOT_FOUND : found;
}

void bw_read_none_of(bw_file_reader *reader, const bw_yaml *map, const char *const *keys,
                     const char *what) {
    for (; *keys; keys++) {
        const bw_yaml *value = bw_yaml_get(map, *keys);
        if (value) {
            bw_mistake(reader->mistakes, value[-1].place, "'%s' does not apply to %s", *keys, what);
        }
    }
}

const bw_keys bw_variation_keys = {
    "variation",
    (const bw_rule[]){
        {"base", BW_OTHER, BW_REQUIRED},
        {"per_volley", BW_MEMBER(bw_variation, per_volley), BW_NUMBER(bw_any_number)},
        {"cycle", BW_MEMBER(bw_variation, cycle), BW_NUMBER(bw_count)},
        {"random", BW_MEMBER(bw_variation, random), BW_NUMBER(bw_not_negative)},
        {"per_parameter", BW_OTHER},
        {0},
    },
    NULL};

static void add_variation(bw_file_reader *reader, const bw_yaml *node, bw_variation variation,
                          double unit) {
    if (reader->variation_count == BW_MAX_VARIATIONS) {
        bw_mistake(reader->mistakes, node->place, "too many numbers vary: the limit is %d",
                   BW_MAX_VARIATIONS);
        return;
    }
    variation.per_volley *= unit;
    variation.random *= unit;
    variation.per_parameter *= unit;
    reader->variations[reader->variation_count++] = variation;
}

const bw_yaml *bw_read_variations(bw_file_reader *reader, const bw_yaml *node, const char *key,
                                  const bw_quantity *quantity, bw_field field) {
    if (node->kind != BW_YAML_MAP) {
        return node;
    }
    bw_variation variation = {.field = field};
    if (!bw_read_map(reader, node, key, &bw_variation_keys, &variation)) {
        return node;
    }
    if (variation.per_volley == 0.0) {
        bw_warn_no_effect(reader, node, "cycle", "without 'per_volley'");
    }
    const bw_yaml *parameters = bw_yaml_get(node, "per_parameter");
    const uint32_t count =
        bw_read_length(reader, parameters, "per_parameter", BW_YAML_MAP, BW_MAX_VARIATIONS);
    if (count == 0) {
        add_variation(reader, node, variation, quantity->unit);
    }
    for (uint32_t i = 0; i < count; i++) {
        const bw_yaml *name = bw_yaml_key(parameters, i);
        bw_read_reference(reader, name, "per_parameter", BW_SECTION_PARAMETERS,
                          &variation.parameter);
        variation.per_parameter =
            bw_read_number(reader, bw_yaml_value(parameters, i), name->text, &bw_any_number);
        add_variation(reader, node, variation, quantity->unit);
        variation = (bw_variation){.field = field};
    }
    return bw_yaml_get(node, "base");
}

bw_variation *bw_take_variations(bw_file_reader *reader, const bw_yaml *node, uint32_t *count) {
    const size_t size = reader->variation_count * sizeof(bw_variation);
    bw_variation *taken = size ? bw_read_take(reader, node, size, 1) : NULL;
    *count = taken ? reader->variation_count : 0;
    reader->variation_count = 0;
    return taken ? memcpy(taken, reader->variations, size) : NULL;
}
