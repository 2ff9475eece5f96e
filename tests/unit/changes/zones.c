// Sets fields up, and flies flocks through them.
#include "zones.h"

bw_field_id add_field(bw_world *world, const bw_field_def *def) {
    const bw_field_id field = bw_field_create(world, def);
    assert_id(field);
    return field;
}

bw_field_def band(double from, double to) {
    bw_field_def def = bw_field_def_default();
    def.shape = bw_shape_box((float)(to - from), 100, 2);
    def.transform = at(v3((from + to) / 2, 0, 0));
    return def;
}

const flock *launch_plain(bw_world *world, double speed) {
    return launch_free(world, add_changing(world, NULL, 0), speed);
}

uint32_t count_volleys_under_bar(bw_world *world, bw_field_def bar, double seconds) {
    bar.shape = bw_shape_box(40, 0.1f, 2);
    bar.transform = turned(v3(0, 0, 0), PI / 4);
    const bw_field_id field = add_field(world, &bar);
    uint32_t volleys = 0;
    for (int frame = 1; frame * flock_step() < seconds + 1e-6; frame++) {
        assert_ok(
            bw_field_move(world, field, turned(v3(0, 0, 0), PI / 4 + PI * frame * flock_step())));
        volleys += step(world, flock_step()).volley_count;
    }
    return volleys;
}
