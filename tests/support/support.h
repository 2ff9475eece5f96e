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

/// The size of a long test, which is smaller in slow builds such as those with sanitizers.
#ifdef BW_TESTS_SMALL
#define SIZED(full, small) (small)
#else
#define SIZED(full, small) (full)
#endif

#endif
