// Reads single words of the tables. They have a block of their own, since NVIDIA's OpenGL driver
// would load a whole quad and then branch to pick the word.
#include "buffers.glsl"

BUFFER(BW_BINDING_TABLES) restrict readonly buffer TableWords { uint table_words[]; };

uint table_word(uint word) {
    return table_words[word];
}

float table_float(uint word) {
    return uintBitsToFloat(table_words[word]);
}

// This thread's slot in one of the launch's pages.
uint slot_in(uint page) {
    return table_word(4u * constants.pages + LAUNCH.first + page) * BW_PAGE_SLOTS - FIRST_SLOT +
           gl_LocalInvocationID.x;
}
