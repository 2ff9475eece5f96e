// Lists the numbers that a formula can set.
#include "base/expressions/live_numbers.h"

#include "base/maths.h"
#include "base/ticks.h"

#include <bulletweave/emitters.h>

#define ROW(prefix, holder, type, member, ...)                                                     \
    {                                                                                              \
        prefix #member, holder, BW_NUMBER_TYPE(((type *)0)->member), offsetof(type, member),       \
            __VA_ARGS__                                                                            \
    }
#define LAYER(member, stored, ...) ROW("", BW_IN_LAYER, bw_layer, member, __VA_ARGS__),
#define EMITTER(member, ...) ROW("", BW_IN_EMITTER, bw_emitter_def, member, __VA_ARGS__)
#define BEAM(member, ...) ROW("beam.", BW_IN_BEAM, bw_beam_def, member, BW_DRAWN_NAMES, __VA_ARGS__)
#define PHASE(member, ...)                                                                         \
    ROW("phases[].", BW_IN_PHASE, bw_phase, member, BW_LIVE_NAMES, __VA_ARGS__)

#define ANY -BW_MAX_MAGNITUDE, BW_MAX_MAGNITUDE
#define FROM(low) low, BW_MAX_MAGNITUDE
#define MOVING (BW_LIVE_NAMES | BW_USES(TIME))

static const bw_live_number numbers[] = {
    BW_LAYER_NUMBERS(LAYER) // The others follow.
    ROW("", BW_IN_PATTERN, bw_pattern_def, release, BW_DRAWN_NAMES, FROM(0)),

    EMITTER(delay, BW_DRAWN_NAMES, FROM(0)),
    EMITTER(angle, BW_DRAWN_NAMES, ANY),
    EMITTER(offset.x, BW_DRAWN_NAMES, ANY),
    EMITTER(offset.y, BW_DRAWN_NAMES, ANY),
    EMITTER(offset.z, BW_DRAWN_NAMES, ANY),
    EMITTER(move.x, MOVING, ANY),
    EMITTER(move.y, MOVING, ANY),
    EMITTER(move.z, MOVING, ANY),
    EMITTER(count, BW_DRAWN_NAMES, FROM(1)),
    EMITTER(speed, BW_DRAWN_NAMES, ANY),
    EMITTER(every, BW_DRAWN_NAMES, FROM(0)),
    EMITTER(turn, BW_DRAWN_NAMES, ANY),
    EMITTER(rest, BW_DRAWN_NAMES, FROM(0)),
    EMITTER(burst, BW_DRAWN_NAMES, 1, 65536),
    EMITTER(inherit, BW_DRAWN_NAMES, ANY),
    EMITTER(loops, BW_DRAWN_NAMES, FROM(1)),

    BEAM(warning, FROM(0)),
    BEAM(duration, FROM(1e-8)),
    BEAM(length, FROM(1e-8)),
    BEAM(radius, FROM(0)),
    BEAM(turn, ANY),
    BEAM(tail, FROM(1e-8)),
    BEAM(damage, FROM(0)),

    PHASE(duration, FROM(0)),
    PHASE(count, FROM(0)),
    PHASE(threshold, ANY),
};

_Static_assert(BW_COUNT_OF(numbers) < BW_MAX_LIVE_NUMBERS, "BW_MAX_LIVE_NUMBERS must be raised");

const bw_live_number *bw_live_number_at(uint32_t row) {
    return row < BW_COUNT_OF(numbers) ? &numbers[row] : NULL;
}

uint32_t bw_live_number_find(bw_holder holder, size_t offset) {
    for (uint32_t row = 0; row < BW_COUNT_OF(numbers); row++) {
        if (numbers[row].holder == holder && numbers[row].offset == offset) {
            return row;
        }
    }
    return BW_NONE;
}

void bw_number_store(void *member, bw_number_type type, double value) {
    switch (type) {
    case BW_AS_DOUBLE:
        *(double *)member = value;
        break;
    case BW_AS_FLOAT:
        *(float *)member = (float)value;
        break;
    case BW_AS_COUNT:
        *(uint32_t *)member = (uint32_t)(value + 0.5);
        break;
    case BW_AS_LARGE:
        *(uint64_t *)member = (uint64_t)(value + 0.5);
        break;
    case BW_AS_TICKS:
        *(bw_ticks *)member = bw_ticks_from(value);
        break;
    }
}
