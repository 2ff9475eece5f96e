// Turns the fuzzer's bytes into values: mostly ordinary ones, so that things meet, and now and then
// the worst that a host could pass.
#ifndef BW_FUZZ_API_INPUT_H
#define BW_FUZZ_API_INPUT_H

#include <bulletweave/base.h>

#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// Once the bytes run out it goes on with random ones, which follow from the first few.
typedef struct input {
    const uint8_t *bytes;
    size_t left;
    uint64_t state;
    bool is_extreme; ///< Many numbers are at the ends of what calls accept, so that they multiply.
} input;

input input_over(const uint8_t *bytes, size_t size);

// C leaves the order of a call's arguments open, so take at most one value in each expression.

/// From 0 to `limit` - 1, for a limit of at most 256.
uint32_t take_below(input *in, size_t limit);
/// True about once in `times`.
bool take_chance(input *in, uint32_t times);
/// Usually from 0 to `limit` - 1.
uint32_t take_count(input *in, uint32_t limit);
/// Usually within `extent` of zero.
double take_number(input *in, double extent);
/// Usually from 0 to `extent`.
double take_size(input *in, double extent);
bw_vec3 take_vec3(input *in, double extent);
bw_transform take_transform(input *in);
/// One of a few names, or null.
const char *take_name(input *in);
/// Now and then one of the `choices`, which may name the parameters "a" and "b"; or else null.
const char *take_formulas(input *in, const char *const *choices, size_t count);

typedef enum field_kind { WORD, FLOAT, DOUBLE, VEC3 } field_kind;

/// A number in a def, and the extent of its ordinary values. A negative extent allows both signs.
typedef struct field {
    size_t offset;
    field_kind kind;
    double extent;
} field;

/// Gives up to `most` of a def's fields new values.
void take_fields(input *in, void *def, const field *fields, size_t field_count, uint32_t most);

#endif
