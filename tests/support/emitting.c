// Short forms of the emitter and beam calls that a test expects to succeed.
#include "emitting.h"

#include "support.h"

static void require(const bw_world *world, uint32_t generation) {
    if (generation == 0) {
        fail_msg("%s", bw_world_last_error(world)->message);
    }
}

bw_emitter_def gun(bw_world *world, double speed, double every) {
    bw_emitter_def def = bw_emitter_def_default();
    def.bullet = add_plain_type(world, 0.05f);
    def.speed = speed;
    def.every = every;
    return def;
}

bw_emitter_type_id add_emitter_type(bw_world *world, const bw_emitter_def *def) {
    const bw_emitter_type_id type = bw_emitter_type_create(world, def);
    require(world, type.generation);
    return type;
}

bw_emitter_id start_from(bw_world *world, const bw_emitter_def *def, const bw_fire_def *from) {
    const bw_emitter_id emitter = bw_emitter_start(world, add_emitter_type(world, def), from);
    require(world, emitter.generation);
    return emitter;
}

bw_emitter_id start(bw_world *world, const bw_emitter_def *def) {
    const bw_fire_def from = bw_fire_def_default();
    return start_from(world, def, &from);
}

bw_emitter_state get_emitter(bw_world *world, bw_emitter_id emitter) {
    bw_emitter_state state;
    assert_ok(bw_emitter_get(world, emitter, &state));
    return state;
}

bw_beam_state get_beam(bw_world *world, bw_beam_id beam) {
    bw_beam_state state;
    assert_ok(bw_beam_get(world, beam, &state));
    return state;
}

double heading_of(const bw_volley_event *volley) {
    const dvec3 forward = d3_rotate(volley->transform.rotation, d3(1, 0, 0));
    return atan2(forward.y, forward.x);
}
