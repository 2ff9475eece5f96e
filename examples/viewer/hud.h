// The viewer's timeline, sliders and messages.
#ifndef VIEWER_HUD_H
#define VIEWER_HUD_H

#include "input.h"
#include "show.h"

/// Controls are numbered: the timeline, then the sliders from 0.
enum { NO_CONTROL = -2, TIMELINE = -1 };

/// The control under the pointer, when there are `slider_count` sliders.
int control_at(const input *in, size_t slider_count);

/// How far along a control the pointer is, from 0 to 1.
double control_share(const input *in, int control);

void draw_timeline(canvas *c, double time, double length);

void draw_slider(canvas *c, size_t number, const slider *shown);

/// Shows a message in a panel, broken into lines at spaces where it can be.
void draw_message(canvas *c, const char *text, uint32_t color);

#endif
