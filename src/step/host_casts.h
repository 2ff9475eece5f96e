// Asks the host about the segments that come near its targets, in batches.
#ifndef BW_STEP_HOST_CASTS_H
#define BW_STEP_HOST_CASTS_H

#include "step/contact_pass.h"

/// Offers each of some planned flights the contacts that the host finds on its segment.
void bw_flights_ask_host(bw_contact_pass *pass, const bw_flight_input *in, bw_flight *flights,
                         uint32_t count);

#endif
