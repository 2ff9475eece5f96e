// Turns the events of a step into signals.
#ifndef BW_GODOT_EVENT_H
#define BW_GODOT_EVENT_H

#include "world_state.h"

/// Adds to `signals` those that something is connected to.
void queue_event_signals(const world_node *self, gd_value signals);

#endif
