// Walks up a schedule for the moves of its runs.
#include "emitters/moves.h"

bw_moved bw_run_moved(const bw_emitters *emitters, uint32_t emitter, const bw_run *run,
                      bw_ticks age, bw_ticks moment) {
    const bw_schedules *const schedules = &emitters->schedules;
    const double pace = emitters->items[emitter].time_scale;
    bw_moved moved = {.route.pace = 0.0};
    for (size_t legs = 0; run != NULL;
         run = run->parent != BW_NONE ? &schedules->runs[run->parent] : NULL) {
        const bw_handle id = bw_registry_id(schedules->types, run->type);
        const uint32_t latest = bw_registry_current(schedules->types, id);
        const uint32_t version = latest != BW_NONE ? latest : run->type;
        const bw_trip *const move =
            version != BW_NONE ? &bw_emitter_type_at(schedules->types, version)->move : NULL;
        if (move == NULL || !move->exists) {
            continue;
        }
        const bw_ticks own = bw_earlier(bw_later(age - run->began, 0), BW_NEVER);
        moved.offset = bw_add(moved.offset, bw_trip_offset(move, schedules->parameters, own));
        moved.velocity =
            bw_add_scaled(moved.velocity, bw_trip_velocity(move, schedules->parameters, own), pace);
        if (legs < BW_MAX_LEGS) {
            moved.route.legs[legs++] = (bw_leg){
                {id.index, id.generation}, own - bw_timeline_ticks((bw_timeline){0, pace}, moment)};
            moved.route.pace = pace;
        }
    }
    return moved;
}

bw_vec bw_emitter_moved(const bw_emitters *emitters, uint32_t emitter, bw_ticks moment) {
    const bw_schedules *const schedules = &emitters->schedules;
    const bw_emitter *const item = &emitters->items[emitter];
    const bw_run *run = &schedules->runs[emitter];
    while (run->child != BW_NONE &&
           !bw_emitter_type_at(schedules->types, run->type)->def.together) {
        run = &schedules->runs[run->child];
    }
    const bw_ticks age = bw_later(bw_emitter_clock(item, moment), 0) + item->head_start;
    return bw_run_moved(emitters, emitter, run, age, moment).offset;
}
