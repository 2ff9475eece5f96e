// Restores forged snapshots whose checksums are right, and plays on from those that are accepted.
// An input is a script of edits (see forgery.h), so the corpus outlasts changes of the format.
// Short inputs hold no edit, and long ones are always refused.
// Options: -len_control=0 -max_len=33
#include "forgery.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    forgery_fuzz(false, data, size);
    return 0;
}
