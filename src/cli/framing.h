// Rehearses a scene to find what its picture should show.
#ifndef BW_CLI_FRAMING_H
#define BW_CLI_FRAMING_H

#include "camera.h"
#include "player.h"

/// Plays `steps` steps, and frames all that is seen from step `first` on, as far as `wish` leaves
/// that open. False, with a message, if it fails.
bool frame_scene(player *playing, uint32_t first, uint32_t steps, const bw_preview *wish, spot size,
                 camera *eye);

#endif
