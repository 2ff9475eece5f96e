// Turns the events of a step into signals.
#ifndef BW_GODOT_EVENT_H
#define BW_GODOT_EVENT_H

#include "world_state.h"

/// Adds to `signals` those that something is connected to.
void queue_event_signals(const world_node *self, gd_value signals);

// The result of a forecast, as a dictionary with one array for each key.
gd_value pack_touches(const world_node *self, const bw_forecast_touch *items, size_t count);
gd_value pack_path(const world_node *self, const bw_path_point *items, size_t count);

#endif
