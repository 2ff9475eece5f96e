// The rows that bw trace prints for bullets and events.
#ifndef BW_CLI_CSV_H
#define BW_CLI_CSV_H

#include "playback.h"

// Each returns false, and says why, if memory runs out.

/// A row for each active bullet, in order of id.
bool print_positions(playback *playing);

/// A row for each event, in order of time, of a step that began at `start`.
bool print_events(playback *playing, const bw_events *events, double start);

#endif
