// Lists the numbers that a formula can set.
#include "base/expressions/live_numbers.h"

#include "base/maths.h"
#include "base/ticks.h"

#include <bulletweave/bullet_types.h>
#include <bulletweave/emitters.h>

#define ROW(prefix, holder, type, member, ...)                                                     \
    {                                                                                              \
        .name = prefix #member, holder, BW_NUMBER_TYPE(((type *)0)->member),                       \
        offsetof(type, member), __VA_ARGS__                                                        \
    }
#define LAYER(member, stored, ...) ROW("", BW_IN_LAYER, bw_layer, member, __VA_ARGS__),
#define EMITTER(member, ...) ROW("", BW_IN_EMITTER, bw_emitter_def, member, __VA_ARGS__)
#define BEAM(member, ...) ROW("beam.", BW_IN_BEAM, bw_beam_def, member, BW_DRAWN_NAMES, __VA_ARGS__)
#define PHASE(member, ...)                                                                         \
    ROW("phases[].", BW_IN_PHASE, bw_phase, member, BW_LIVE_NAMES, __VA_ARGS__)
#define PHASE_CHANGE(member, ...)                                                                  \
    ROW("phases[].change.", BW_IN_PHASE_CHANGE, bw_effects, member, BW_LIVE_NAMES, __VA_ARGS__)
#define BULLET(member, ...) ROW("", BW_IN_BULLET, bw_bullet_def, member, BW_LIVE_NAMES, __VA_ARGS__)
#define CHILD(member, ...)                                                                         \
    ROW("children[].", BW_IN_CHILD, bw_child, member, BW_LIVE_NAMES, __VA_ARGS__)
#define CHANGE(member, ...)                                                                        \
    ROW("changes[].", BW_IN_CHANGE, bw_change, member, BW_LIVE_NAMES, __VA_ARGS__)
#define TRAIT(member, ...)                                                                         \
    ROW("traits.", BW_IN_TRAITS, bw_bullet_traits, member, BW_LIVE_NAMES, __VA_ARGS__)
#define LOOK(member, ...)                                                                          \
    ROW("look.", BW_IN_LOOK, bw_look, member, BW_LIVE_NAMES, __VA_ARGS__, DRAWN)

#define SHARED .is_shared = true
#define DRAWN SHARED, .is_look = true
/// One more than a bullet can count, which stands for BW_UNLIMITED.
#define CONTACTS 0, 65536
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
    PHASE_CHANGE(turn, ANY),
    PHASE_CHANGE(speed, FROM(0)),
    PHASE_CHANGE(over, FROM(0)),
    PHASE_CHANGE(inherit, ANY),

    BULLET(lifetime, FROM(1e-8)),
    BULLET(radius, FROM(0)),
    BULLET(damage, ANY),
    BULLET(pierce.count, CONTACTS),
    BULLET(pierce.keep, 0, 1000),
    BULLET(pierce.delay, FROM(1e-4)),
    BULLET(bounce.count, CONTACTS),
    BULLET(bounce.keep, 0, 1000),
    BULLET(bounce.scatter, 0, BW_PI),
    BULLET(bounce.friction, FROM(0)),
    BULLET(explosion.radius, FROM(0)),
    BULLET(explosion.damage, ANY),
    BULLET(explosion.edge, 0, 1),
    BULLET(acceleration.x, ANY, SHARED),
    BULLET(acceleration.y, ANY, SHARED),
    BULLET(acceleration.z, ANY, SHARED),
    BULLET(drag, FROM(0), SHARED),
    BULLET(steering.thrust, ANY, SHARED),
    BULLET(steering.min_speed, FROM(0), SHARED),
    BULLET(steering.max_speed, FROM(0), SHARED),
    BULLET(steering.turn, ANY, SHARED),
    BULLET(steering.homing, FROM(0), SHARED),
    BULLET(steering.homing_range, FROM(0), SHARED),
    BULLET(steering.lead, 0, 1, SHARED),
    BULLET(hitbox_length, FROM(0), SHARED),
    BULLET(size.x, FROM(0), DRAWN),
    BULLET(size.y, FROM(0), DRAWN),
    BULLET(size.z, FROM(0), DRAWN),
    BULLET(stretch, FROM(0), DRAWN),

    CHILD(delay, FROM(0)),
    CHILD(every, FROM(1e-4)),
    CHILD(count, FROM(1)),
    CHILD(inherit, ANY),

    CHANGE(at, FROM(0)),
    CHANGE(every, FROM(1e-4)),
    CHANGE(count, FROM(1)),
    CHANGE(within, FROM(0), SHARED),
    CHANGE(effects.turn, ANY),
    CHANGE(effects.speed, FROM(0)),
    CHANGE(effects.over, FROM(0)),
    CHANGE(effects.inherit, ANY),

    TRAIT(falloff.from, FROM(0)),
    TRAIT(falloff.to, FROM(0)),
    TRAIT(falloff.keep, 0, 1000),
    TRAIT(edges.count, CONTACTS, SHARED),
    TRAIT(shootable.health, FROM(1e-8), SHARED),

    LOOK(draw_order, ANY),
    LOOK(fade_in, FROM(0)),
    LOOK(fade_out, FROM(0)),
    LOOK(spin, ANY),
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
