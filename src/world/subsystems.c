// Takes a world through the table of its subsystems.
#include "world/subsystems/definitions.h"

#define ADDRESS(name) &bw_##name##_subsystem,
static const bw_subsystem *const subsystems[] = {BW_SUBSYSTEMS(ADDRESS)};

void bw_world_carve(bw_world *world, bw_arena *arena) {
    for (size_t i = 0; i < BW_COUNT_OF(subsystems); i++) {
        if (subsystems[i]->carve != NULL) {
            subsystems[i]->carve(world, arena);
        }
    }
}

uint64_t bw_world_digest(const bw_world *world) {
    bw_hash hash = {0};
    for (size_t i = 0; i < BW_COUNT_OF(subsystems); i++) {
        if (subsystems[i]->hash != NULL) {
            subsystems[i]->hash(&hash, world);
        }
    }
    return hash.state != 0 ? hash.state : 1;
}

void bw_world_shift(bw_world *world, bw_vec origin) {
    for (size_t i = 0; i < BW_COUNT_OF(subsystems); i++) {
        if (subsystems[i]->shift != NULL) {
            subsystems[i]->shift(world, origin);
        }
    }
}

const char *bw_world_validate(const bw_world *world) {
    const char *problem = NULL;
    for (size_t i = 0; problem == NULL && i < BW_COUNT_OF(subsystems); i++) {
        problem = subsystems[i]->validate != NULL ? subsystems[i]->validate(world) : NULL;
    }
    return problem;
}

void bw_sections_save(bw_saver *saver) {
    for (size_t i = 0; i < BW_COUNT_OF(subsystems); i++) {
        if (subsystems[i]->save != NULL) {
            subsystems[i]->save(saver);
        }
    }
}

bool bw_sections_check(bw_checker *checker) {
    for (size_t i = 0; i < BW_COUNT_OF(subsystems); i++) {
        if (subsystems[i]->check != NULL && !subsystems[i]->check(checker)) {
            return false;
        }
    }
    return bw_expect(&checker->reader, checker->reader.at == checker->reader.end, "an ending");
}

void bw_sections_load(bw_reader *reader, bw_world *world) {
    bw_definitions_hold(world);
    for (size_t i = 0; i < BW_COUNT_OF(subsystems); i++) {
        if (subsystems[i]->load != NULL) {
            subsystems[i]->load(reader, world);
        }
    }
    bw_definitions_release(world);
}
