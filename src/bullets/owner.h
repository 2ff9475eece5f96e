// The `owner` of a row in a tree: its attack and its branch, in one word.
#ifndef BW_BULLETS_OWNER_H
#define BW_BULLETS_OWNER_H

#include "base/compiler.h"

#include <bulletweave/attacks.h>

BW_INLINE uint32_t bw_owner(uint32_t attack, uint32_t branch) {
    return attack * BW_MAX_BRANCHES + branch;
}

BW_INLINE uint32_t bw_owner_attack(uint32_t owner) {
    return owner / BW_MAX_BRANCHES;
}

BW_INLINE uint32_t bw_owner_branch(uint32_t owner) {
    return owner % BW_MAX_BRANCHES;
}

#endif
