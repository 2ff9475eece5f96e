// Everything that a test includes: cmocka, the core and the helpers of this folder.
#ifndef BW_TESTS_SUPPORT_H
#define BW_TESTS_SUPPORT_H

#include "asserts.h"
#include "geometry.h"
#include "random.h"
#include "worlds.h"

#include <bulletweave/bulletweave.h>

/// The number of elements in an array.
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
