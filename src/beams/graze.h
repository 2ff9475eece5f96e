// The grazes of beams.
#ifndef BW_BEAMS_GRAZE_H
#define BW_BEAMS_GRAZE_H

#include "beams/beam.h"
#include "output/events.h"

/// Reports a beam's grazes in a part of the step, in which it has the `count` burns of
/// `beams->burns`, and notes the rings that it is in afterwards.
void bw_beam_graze(const bw_env *env, bw_beams *beams, uint32_t index, const bw_targets *targets,
                   bw_span part, uint32_t count, bw_event_log *events);

#endif
