// Warnings and failures that come up while a file is played.
#ifndef BW_CLI_WARNINGS_H
#define BW_CLI_WARNINGS_H

#include "playback.h"

/// Prints what a file says to no effect, or in a way that its BulletML may not mean.
void print_file_warnings(const bw_file *file);

/// Prints a warning about the current step, unless there have been too many.
void playback_warn(playback *playing, const char *warning);

/// Prints why the scene cannot be played, and has the current step fail.
void playback_fail(playback *playing, const char *reason);

/// Warns that the world has just refused to fire, or fails if that was for lack of a feature.
void playback_hear_refusal(playback *playing, const char *refusal);

/// Says how many warnings were left out, if any were.
void playback_sum_up_warnings(const playback *playing);

#endif
