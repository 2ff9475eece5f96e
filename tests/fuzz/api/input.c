// Decodes ordinary and hostile values.
#include "input.h"

#include <math.h>
#include <string.h>

/// Bytes from this one up stand for a hostile value.
#define HOSTILE 250u

input input_over(const uint8_t *bytes, size_t size) {
    input in = {bytes, size, 0, size > 0 && bytes[0] % 4 == 3};
    for (size_t i = 0; i < size && i < 8; i++) {
        in.state = in.state << 8 | bytes[i];
    }
    return in;
}

static uint32_t take_byte(input *in) {
    if (in->left > 0) {
        in->left--;
        return *in->bytes++;
    }
    in->state = in->state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(in->state >> 56);
}

uint32_t take_below(input *in, size_t limit) {
    return take_byte(in) % (uint32_t)limit;
}

bool take_chance(input *in, uint32_t times) {
    return take_below(in, times) == times - 1;
}

uint32_t take_count(input *in, uint32_t limit) {
    static const uint32_t hostile[] = {33,    64,       257,         65535,
                                       65536, 1u << 24, 0x80000000u, BW_UNLIMITED};
    const uint32_t byte = take_byte(in);
    return byte < HOSTILE ? byte % limit : hostile[take_below(in, COUNT_OF(hostile))];
}

static double take_hostile(input *in) {
    static const double hostile[] = {0.0, 1e-45, 1e-38, 1e-20, 1e-9, 1e-4,     1e3, 3600.0,
                                     1e5, 1e7,   1e9,   1e9,   1e30, HUGE_VAL, NAN, 1.0000001e9};
    const double value = hostile[take_below(in, COUNT_OF(hostile))];
    return take_chance(in, 4) ? -value : value;
}

double take_size(input *in, double extent) {
    static const double extremes[] = {1e-40, 1e-9, 1e-4, 1e3, 1e5, 1e9, 1e9, 1e9};
    const uint32_t byte = take_byte(in);
    if (in->is_extreme && byte % 4 == 3) {
        return extremes[byte / 4 % COUNT_OF(extremes)];
    }
    // Few distinct values make exact ties and tangents common.
    return byte < HOSTILE ? extent * (byte % 17) / 16.0 : take_hostile(in);
}

double take_number(input *in, double extent) {
    const double size = take_size(in, extent);
    return take_chance(in, 2) ? -size : size;
}

bw_vec3 take_vec3(input *in, double extent) {
    const uint32_t axes = 1 + take_below(in, 3);
    float values[3] = {0.0f, 0.0f, 0.0f};
    for (uint32_t i = 0; i < axes; i++) {
        values[i] = (float)take_number(in, extent);
    }
    return (bw_vec3){values[0], values[1], values[2]};
}

bw_transform take_transform(input *in) {
    bw_transform transform = {take_vec3(in, 4.0), {0.0f, 0.0f, 0.0f, 1.0f}};
    if (take_chance(in, 2)) {
        const bw_vec3 v = take_vec3(in, 1.0);
        transform.rotation = (bw_quat){v.z, v.y, v.x, (float)take_number(in, 1.0)};
    }
    return transform;
}

const char *take_name(input *in) {
    static const char *const names[] = {NULL, NULL, "a", "b", "c", "a", "%s%n\xFF\n", ""};
    return names[take_below(in, COUNT_OF(names))];
}

const char *take_formulas(input *in, const char *const *choices, size_t count) {
    return take_chance(in, 4) ? choices[take_below(in, count)] : NULL;
}

static void take_field(input *in, unsigned char *to, field_kind kind, double extent) {
    if (kind == WORD) {
        const uint32_t word = take_count(in, (uint32_t)extent);
        memcpy(to, &word, sizeof word);
    } else if (kind == VEC3) {
        const bw_vec3 v = take_vec3(in, extent);
        memcpy(to, &v, sizeof v);
    } else {
        const double wide = extent < 0.0 ? take_number(in, -extent) : take_size(in, extent);
        const float narrow = (float)wide;
        if (kind == FLOAT) {
            memcpy(to, &narrow, sizeof narrow);
        } else {
            memcpy(to, &wide, sizeof wide);
        }
    }
}

void take_fields(input *in, void *def, const field *fields, size_t field_count, uint32_t most) {
    for (uint32_t count = take_below(in, most + 1); count > 0; count--) {
        const field *const chosen = &fields[take_below(in, field_count)];
        take_field(in, (unsigned char *)def + chosen->offset, chosen->kind, chosen->extent);
    }
}
