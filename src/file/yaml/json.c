// Writes parts of a document as JSON.
#include "file/yaml/json.h"

#include "base/expressions/number.h"

#include <stdio.h>
#include <string.h>

bool bw_json_add(bw_array *json, const char *text) {
    return bw_array_add(json, text, strlen(text), 1);
}

static bool add_string(bw_array *json, const char *text) {
    bool fits = bw_json_add(json, "\"");
    while (fits && *text) {
        size_t plain = 0;
        while ((unsigned char)text[plain] >= 0x20 && text[plain] != '"' && text[plain] != '\\') {
            plain++;
        }
        char escape[8] = {'\\', *text};
        if ((unsigned char)*text < 0x20) {
            (void)snprintf(escape, sizeof escape, "\\u%04x", (unsigned)(unsigned char)*text);
        }
        fits = plain > 0 ? bw_array_add(json, text, plain, 1) : bw_json_add(json, escape);
        text += plain > 0 ? plain : 1;
    }
    return fits && bw_json_add(json, "\"");
}

/// Whether JSON can take a value as it is written. YAML's `.5`, `+1` and `007` it cannot.
static bool is_json_literal(const bw_yaml *node) {
    const char *digits = node->text + (node->text[0] == '-');
    const size_t whole = strspn(digits, "0123456789");
    const bool has_bare_point = digits[whole] == '.' && !strspn(digits + whole + 1, "0123456789");
    double number = 0.0;
    const bool is_number = bw_number_parse(node->text, node->count, &number) && !has_bare_point &&
                           (whole == 1 || (whole > 1 && digits[0] != '0'));
    return !node->is_quoted &&
           (is_number || strcmp(node->text, "true") == 0 || strcmp(node->text, "false") == 0);
}

bool bw_json_add_key(bw_array *json, const char *key) {
    const bool is_first = ((const char *)json->items)[json->count - 1] == '{';
    return (is_first || bw_json_add(json, ",")) && add_string(json, key) && bw_json_add(json, ":");
}

/// The document's depth limit bounds the recursion.
bool bw_json_add_value(bw_array *json, const bw_yaml *node) {
    if (node->kind == BW_YAML_EMPTY) {
        return bw_json_add(json, "null");
    }
    if (node->kind == BW_YAML_TEXT) {
        return is_json_literal(node) ? bw_json_add(json, node->text) : add_string(json, node->text);
    }
    const bool is_map = node->kind == BW_YAML_MAP;
    bool fits = bw_json_add(json, is_map ? "{" : "[");
    for (uint32_t i = 0; fits && i < node->count; i++) {
        fits = (is_map ? bw_json_add_key(json, bw_yaml_key(node, i)->text)
                       : bw_json_add(json, i ? "," : "")) &&
               bw_json_add_value(json, is_map ? bw_yaml_value(node, i) : &node->items[i]);
    }
    return fits && bw_json_add(json, is_map ? "}" : "]");
}
