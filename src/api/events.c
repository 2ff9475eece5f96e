// The entry points of events.h.
#include "api/call.h"

bw_events bw_world_events(const bw_world *world) {
    return world != NULL && !world->env.is_stepping ? bw_event_log_events(&world->events)
                                                    : (bw_events){.missed = 0};
}
