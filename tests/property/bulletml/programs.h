// Makes up BulletML programs that use every element, in every order that libbulletml survives.
#ifndef BW_TESTS_BULLETML_PROGRAMS_H
#define BW_TESTS_BULLETML_PROGRAMS_H

#include <stdint.h>
#include <stdio.h>

void write_random_program(FILE *out, uint64_t seed);

#endif
