// The table of the numbers of definitions that a formula can set. A new one needs only its line,
// here if it is a layer's and otherwise in live_numbers.c.
#ifndef BW_BASE_EXPRESSIONS_LIVE_NUMBERS_H
#define BW_BASE_EXPRESSIONS_LIVE_NUMBERS_H

#include "base/expressions/terms.h"

/// The structs that hold such numbers.
typedef enum bw_holder {
    BW_IN_LAYER,
    BW_IN_PATTERN,
    BW_IN_BULLET,
    BW_IN_CHILD,
    BW_IN_CHANGE,
    BW_IN_TRAITS,
    BW_IN_LOOK,
    BW_IN_EMITTER,
    BW_IN_BEAM,
    BW_IN_PHASE,
    BW_IN_PHASE_CHANGE,
    BW_HOLDER_COUNT,
} bw_holder;

typedef enum bw_number_type {
    BW_AS_DOUBLE,
    BW_AS_FLOAT,
    BW_AS_COUNT, ///< A uint32_t, which takes the nearest whole number.
    BW_AS_LARGE, ///< Likewise a uint64_t.
    BW_AS_TICKS,
} bw_number_type;

// clang-format off
#define BW_NUMBER_TYPE(member)                                                                     \
    _Generic((member), double: BW_AS_DOUBLE, float: BW_AS_FLOAT, uint32_t: BW_AS_COUNT,            \
             uint64_t: BW_AS_LARGE, int64_t: BW_AS_TICKS)
// clang-format on

typedef struct bw_live_number {
    const char *name; ///< As C spells it from the def, with [] for the index of its holder.
    bw_holder holder;
    bw_number_type type;
    size_t offset;    ///< In its holder.
    uint32_t names;   ///< What its formula may use.
    double low, high; ///< The formula's value is kept within these.
    bool is_shared;   ///< It is a bullet type's, and its bullets do not each keep their own.
    bool is_look;     ///< It is shared, and only drawing reads it.
} bw_live_number;

/// The names that have a meaning in any formula, and in those that are drawn at each firing.
#define BW_LIVE_NAMES BW_USES(PARAMETER)
#define BW_DRAWN_NAMES (BW_LIVE_NAMES | BW_USES(VOLLEY) | BW_USES(RANDOM))
#define BW_TIMED_NAMES (BW_DRAWN_NAMES | BW_USES(TIME))
#define BW_CURVE_NAMES (BW_DRAWN_NAMES | BW_USES(SHARE))

// A layer's numbers, which lead the table: first those that may use `t`, then those that may use
// `u`. A count may pass its limit by one, so that the firing is refused.
// clang-format off
#define BW_LAYER_NUMBERS(X)                                                                        \
/*    of a bw_layer          of a bw_stage         names           low   high */                   \
    X(amount.start,          curve.start,          BW_TIMED_NAMES, -1e9, 1e9)                      \
    X(stretch.x,             stretch.x,            BW_TIMED_NAMES, -1e9, 1e9)                      \
    X(stretch.y,             stretch.y,            BW_TIMED_NAMES, -1e9, 1e9)                      \
    X(stretch.z,             stretch.z,            BW_TIMED_NAMES, -1e9, 1e9)                      \
    X(offset.x,              offset.x,             BW_CURVE_NAMES, -1e9, 1e9)                      \
    X(offset.y,              offset.y,             BW_CURVE_NAMES, -1e9, 1e9)                      \
    X(offset.z,              offset.z,             BW_CURVE_NAMES, -1e9, 1e9)                      \
    X(count,                 count,                BW_DRAWN_NAMES, 1,    16777217)                 \
    X(cells[0],              cells[0],             BW_DRAWN_NAMES, 1,    16777217)                 \
    X(cells[1],              cells[1],             BW_DRAWN_NAMES, 1,    16777217)                 \
    X(cells[2],              cells[2],             BW_DRAWN_NAMES, 1,    16777217)                 \
    X(sides,                 sides,                BW_DRAWN_NAMES, 2,    4096)                     \
    X(spread,                spread,               BW_DRAWN_NAMES, -1e5, 1e5)                      \
    X(amount.speed,          curve.speed,          BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(amount.accel,          curve.accel,          BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(amount.wait,           curve.wait,           BW_DRAWN_NAMES, 0,    1e9)                      \
    X(amount.loop,           curve.loop,           BW_DRAWN_NAMES, 0,    1e9)                      \
    X(amount.final_speed,    curve.final_speed,    BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(amount.ease_time,      curve.ease_time,      BW_DRAWN_NAMES, 1e-8, 1e9)                      \
    X(amount.wave_amplitude, curve.wave_amplitude, BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(amount.wave_period,    curve.wave_period,    BW_DRAWN_NAMES, 1e-6, 1e9)                      \
    X(amount.wave_phase,     curve.wave_phase,     BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(active_from,           active.start,         BW_DRAWN_NAMES, 0,    1e9)                      \
    X(active_to,             active.end,           BW_DRAWN_NAMES, 0,    1e9)                      \
    X(ramp_first,            ramp_first,           BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(ramp_last,             ramp_last,            BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(scatter,               scatter,              BW_DRAWN_NAMES, 0,    1e9)                      \
    X(axis.x,                given_axis.x,         BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(axis.y,                given_axis.y,         BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(axis.z,                given_axis.z,         BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(stretch_speed.x,       stretch_speed.x,      BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(stretch_speed.y,       stretch_speed.y,      BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(stretch_speed.z,       stretch_speed.z,      BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(stretch_accel.x,       stretch_accel.x,      BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(stretch_accel.y,       stretch_accel.y,      BW_DRAWN_NAMES, -1e9, 1e9)                      \
    X(stretch_accel.z,       stretch_accel.z,      BW_DRAWN_NAMES, -1e9, 1e9)
// clang-format on

/// More than the table has rows.
#define BW_MAX_LIVE_NUMBERS 192

/// A row of the table, or null past its end.
const bw_live_number *bw_live_number_at(uint32_t row);

/// The row of the number at `offset` in a holder, or BW_NONE.
uint32_t bw_live_number_find(bw_holder holder, size_t offset);

/// Writes a value, which the type can hold, to a member.
void bw_number_store(void *member, bw_number_type type, double value);

#endif
