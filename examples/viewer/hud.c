// The viewer's timeline, sliders and messages.
#include "hud.h"

#include <stdio.h>
#include <string.h>

#define TIMELINE_Y 650.0f
#define TIMELINE_WIDTH 600.0f
#define SLIDER_WIDTH 180.0f
/// How far from a control a press still takes hold of it.
#define GRIP 13.0f

/// The sliders stand in columns of this many, from the right edge inward.
enum { SLIDERS_A_COLUMN = 18 };

typedef struct bar {
    float left, y, width;
} bar;

static bar bar_of(int control, float screen_width) {
    if (control == TIMELINE) {
        return (bar){(screen_width - TIMELINE_WIDTH) / 2, TIMELINE_Y, TIMELINE_WIDTH};
    }
    const int column = control / SLIDERS_A_COLUMN;
    return (bar){screen_width - (22 + SLIDER_WIDTH) * (float)(column + 1),
                 72 + 32 * (float)(control % SLIDERS_A_COLUMN), SLIDER_WIDTH};
}

/// How far the pointer is to the right of a control's left end.
static float along(const input *in, bar control) {
    return (in->pointer_x + in->aspect) * HUD_HEIGHT / 2 - control.left;
}

int control_at(const input *in, size_t slider_count) {
    const float y = (1 - in->pointer_y) * HUD_HEIGHT / 2;
    for (int control = TIMELINE; control < (int)slider_count; control++) {
        const bar place = bar_of(control, in->aspect * HUD_HEIGHT);
        const float x = along(in, place);
        if (fabsf(y - place.y) < GRIP && x > -GRIP && x < place.width + GRIP) {
            return control;
        }
    }
    return NO_CONTROL;
}

double control_share(const input *in, int control) {
    const bar place = bar_of(control, in->aspect * HUD_HEIGHT);
    return (double)glm_clamp_zo(along(in, place) / place.width);
}

void draw_timeline(canvas *c, double time, double length) {
    const bar place = bar_of(TIMELINE, hud_width(c));
    char text[32];
    snprintf(text, sizeof text, "%.2f s", time);
    hud_bar(c, place.left, place.y - 3, place.width, (float)(time / length), 0x78B4FFFF);
    hud_text(c, place.left + place.width + 12, place.y - 4, 1, 0, 0xDCE4F8FF, text);
}

void draw_slider(canvas *c, size_t number, const slider *shown) {
    const bar place = bar_of((int)number, hud_width(c));
    const double share = (shown->value - shown->range.low) / (shown->range.high - shown->range.low);
    char text[32];
    snprintf(text, sizeof text, "%.4g", shown->value);
    hud_text(c, place.left, place.y - 16, 1, 0, 0x93A3C8FF, shown->name);
    hud_text(c, place.left + place.width, place.y - 16, 1, 1, 0xDCE4F8FF, text);
    hud_bar(c, place.left, place.y - 3, place.width, (float)share, 0xFFD36EFF);
}

void draw_message(canvas *c, const char *text, uint32_t color) {
    const size_t columns = (size_t)glm_clamp((hud_width(c) - 80) / 12, 10, 150);
    float y = 150;
    while (*text != '\0') {
        size_t length = SDL_min(strlen(text), columns);
        while (length > 1 && (text[length] & 0xC0) == 0x80) { // Inside a character.
            length--;
        }
        for (size_t end = length; text[length] != '\0' && end > columns / 2; end--) {
            if (text[end - 1] == ' ') {
                length = end;
                break;
            }
        }
        char line[160];
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        hud_rect(c, 22, y, hud_width(c) - 44, 32, 0x140810E8);
        hud_rect(c, 22, y, 4, 32, color);
        hud_text(c, 40, y + 8, 2, 0, color, line);
        text += length;
        y += 32;
    }
}
