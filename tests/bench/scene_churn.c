// The scenes of constant firing and dying.
#include "churn.h"

#include "scenes.h"

static void measure_churn(bool carnage, double at_most) {
    if (!bench_wants("floor")) {
        return;
    }
    churn *scene = churn_open(carnage, (bw_workers){0}, CHURN_WARM_UP);
    const bench_match match = {
        .ours = churn_side(scene), .turns = 20, .frames = 5, .at_most = at_most};
    stage_against_floor(&scene->ours.stage, match);
    bench_note("alive: %zu", scene->ours.stage.drawn);
    churn_close(scene);
}

void scene_churn(void) {
    measure_churn(false, 2.2);
}

void scene_carnage(void) {
    measure_churn(true, 2.8);
}
