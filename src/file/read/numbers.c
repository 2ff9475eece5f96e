// Reading numbers and vectors, and holding them to their ranges.
#include "base/expressions/number.h"
#include "file/read/expressions.h"
#include "text/characters.h"

#include <stdlib.h>
#include <string.h>

static bool parse_number(const bw_yaml *node, double *number) {
    const char *text = node->text;
    size_t length = node->count;
    for (; length > 0 && *text == ' '; length--) {
        text++;
    }
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    if (length > 2 && text[0] == '0' && text[1] == 'x' &&
        strspn(text + 2, "0123456789abcdefABCDEF") == length - 2) {
        *number = strtod(text, NULL);
        return true;
    }
    return bw_number_parse(text, length, number);
}

static double read_site(bw_file_reader *reader, const bw_number_site *site) {
    const bw_yaml *node = site->node;
    const char *key = site->key;
    const bw_quantity *quantity = site->quantity;
    const bool is_text = node->kind == BW_YAML_TEXT;
    if (is_text && quantity->word &&
        (bw_text_is_word(node->text, quantity->word) || bw_text_is_word(node->text, ".inf"))) {
        return quantity->word_value;
    }
    double number = 0.0;
    const bool is_number =
        is_text && (parse_number(node, &number) || bw_read_expression(reader, site, &number));
    if (is_number && fabs(number) > BW_MAX_MAGNITUDE && quantity->high == BW_MAX_MAGNITUDE) {
        bw_mistake(reader->mistakes, node->place,
                   "'%.127s' is too large: %.60s is past the limit of 1e9", key, node->text);
        return 0.0;
    }
    if (quantity->excludes_low && number > 0.0 && number < BW_SMALLEST_POSITIVE) {
        bw_mistake(reader->mistakes, node->place,
                   "'%.127s' is too small: %.60s is past the limit of 1e-8", key, node->text);
        return 0.0;
    }
    if (!is_number || number < quantity->low || number > quantity->high ||
        (quantity->excludes_low && number == quantity->low) ||
        (quantity->is_whole && number != floor(number))) {
        bw_read_wrong(reader, node, key, quantity->expected);
        return 0.0;
    }
    return number * quantity->unit;
}

double bw_read_number(bw_file_reader *reader, const bw_yaml *node, const char *key,
                      const bw_quantity *quantity) {
    return read_site(reader, &(bw_number_site){node, key, quantity, NULL, BW_AS_DOUBLE});
}

void bw_read_member(bw_file_reader *reader, const bw_yaml *node, const char *key,
                    const bw_quantity *quantity, void *member, bw_number_type type) {
    bw_number_store(member, type,
                    read_site(reader, &(bw_number_site){node, key, quantity, member, type}));
}

static void read_parts(bw_file_reader *reader, const bw_yaml *node, const char *key, bool is_fixed,
                       bw_vec3 *vector) {
    if (node->kind != BW_YAML_LIST || node->count < 2 || node->count > 3) {
        bw_read_wrong(reader, node, key, "a vector of 2 or 3 numbers, such as [1, 0]");
        return;
    }
    float *const parts[] = {&vector->x, &vector->y, &vector->z};
    for (uint32_t i = 0; i < node->count; i++) {
        const bw_number_site site = {&node->items[i], key, &bw_any_number,
                                     is_fixed ? NULL : parts[i], BW_AS_FLOAT};
        *parts[i] = (float)read_site(reader, &site);
    }
}

bw_vec3 bw_read_vector(bw_file_reader *reader, const bw_yaml *node, const char *key, float z) {
    bw_vec3 vector = {0.0F, 0.0F, z};
    read_parts(reader, node, key, true, &vector);
    return vector;
}

void bw_read_vector_member(bw_file_reader *reader, const bw_yaml *node, const char *key, float z,
                           bw_vec3 *member) {
    *member = (bw_vec3){0.0F, 0.0F, z};
    read_parts(reader, node, key, false, member);
}
