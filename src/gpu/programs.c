// Puts each kernel together from the texts of src/gpu/shaders.
#include "gpu/programs.h"

#include "shader_texts.h"

#include <bulletweave/bulletweave.h>
#include <stdio.h>

enum { MOST_PARTS = 10 };

static const char no_trees[] = "#define WITH_TREES false\n";
static const char trees[] = "#define WITH_TREES true\n";

/// What follows the texts that all kernels share.
static const char *const kernels[BW_PROGRAMS][MOST_PARTS] = {
    [BW_PROGRAM_SPAWN] = {spawn_text},
    [BW_PROGRAM_KILL] = {trees, layers_text, motion_text, kill_text},
    [BW_PROGRAM_CANCEL] = {trees, layers_text, motion_text, shapes_text, cancel_text},
    [BW_PROGRAM_ANSWER] = {answer_text},
    [BW_PROGRAM_FLY] = {no_trees, layers_text, motion_text, fly_text},
    [BW_PROGRAM_FLY_WITH_TREES] = {trees, layers_text, motion_text, fly_text},
    [BW_PROGRAM_SIFT] = {no_trees, layers_text, motion_text, search_text, shapes_text, sweep_text,
                         sift_text},
    [BW_PROGRAM_SIFT_WITH_TREES] = {trees, layers_text, motion_text, search_text, shapes_text,
                                    sweep_text, sift_text},
    [BW_PROGRAM_RESOLVE] = {trees, layers_text, motion_text, search_text, shapes_text, sweep_text,
                            flight_text, impact_text, resolve_text},
    [BW_PROGRAM_ASK] = {trees, layers_text, motion_text, search_text, ask_text},
    [BW_PROGRAM_REPORT] = {report_text},
    [BW_PROGRAM_CLOSE] = {close_text},
    [BW_PROGRAM_COMMAND] = {command_text},
    [BW_PROGRAM_WRITE] = {no_trees, layers_text, motion_text, look_text, write_text},
    [BW_PROGRAM_WRITE_WITH_TREES] = {trees, layers_text, motion_text, look_text, write_text},
    [BW_PROGRAM_READ] = {trees, layers_text, motion_text, read_text},
};

#define NAMED(constant)                                                                            \
    { #constant, constant }

/// The constants of the C headers that the kernels use.
static const struct {
    const char *name;
    uint32_t value;
} constants[] = {
    NAMED(BW_NONE),
    NAMED(BW_NO_ATTRIBUTE),
    NAMED(BW_CULL_OUTSIDE),
    NAMED(BW_CULL_AFTER_ENTRY),
    NAMED(BW_CULL_NEVER),
    NAMED(BW_DEATH_LIFETIME),
    NAMED(BW_DEATH_HIT),
    NAMED(BW_DEATH_BOUNDS),
    NAMED(BW_DEATH_CANCELLED),
    NAMED(BW_EASE_LINEAR),
    NAMED(BW_EASE_IN),
    NAMED(BW_EASE_OUT),
    NAMED(BW_EASE_IN_OUT),
    NAMED(BW_FACING_VELOCITY),
    NAMED(BW_FACING_CAMERA),
    NAMED(BW_LAYER_ROTATE),
    NAMED(BW_LAYER_SCALE),
    NAMED(BW_LAYER_RING),
    NAMED(BW_LAYER_ARC),
    NAMED(BW_LAYER_SPIRAL),
    NAMED(BW_LAYER_CONE),
    NAMED(BW_LAYER_SPHERE),
    NAMED(BW_LAYER_LINE),
    NAMED(BW_LAYER_GRID),
    NAMED(BW_LAYER_POLYGON),
    NAMED(BW_LAYER_JITTER),
    NAMED(BW_LAYOUT_4X4),
    NAMED(BW_LAYOUT_3X4),
    NAMED(BW_LAYOUT_2D),
    NAMED(BW_LAYOUT_SPHERE),
    NAMED(BW_LAYOUT_2X4),
    NAMED(BW_OUTCOME_DIED),
    NAMED(BW_OUTCOME_PIERCED),
    NAMED(BW_OUTCOME_BOUNCED),
    NAMED(BW_SHAPE_NONE),
    NAMED(BW_SHAPE_SPHERE),
    NAMED(BW_SHAPE_BOX),
    NAMED(BW_SHAPE_PLANE),
    NAMED(BW_SHAPE_MESH),
    NAMED(BW_SHAPE_HOST),
};

bool bw_programs_add(bw_device *device, bw_errors *errors) {
    char defines[BW_COUNT_OF(constants) * 64];
    size_t used = 0;
    for (size_t i = 0; i < BW_COUNT_OF(constants); i++) {
        used += (size_t)snprintf(defines + used, sizeof defines - used, "#define %s %uu\n",
                                 constants[i].name, constants[i].value);
    }
    bool good = true;
    for (uint32_t program = 0; good && program < BW_PROGRAMS; program++) {
        const char *sources[6 + MOST_PARTS] = {"#version 430 core\n", defines,    prelude_text,
                                               records_text,          maths_text, buffers_text};
        uint32_t count = 6;
        for (const char *const *part = kernels[program]; *part != NULL; part++) {
            sources[count++] = *part;
        }
        good = bw_device_add_program(device, (bw_program)program, sources, count, errors);
    }
    return good;
}
