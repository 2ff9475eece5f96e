// Gathers SDL's events into the state of the keys and the mouse.
#include "input.h"

#define RADIANS_A_PIXEL 0.003f

static void take_event(input *in, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT:
        in->quit = true;
        break;
    case SDL_KEYDOWN:
        in->pressed[event->key.keysym.scancode] |= !event->key.repeat;
        break;
    case SDL_MOUSEBUTTONDOWN:
        in->left_button |= event->button.button == SDL_BUTTON_LEFT;
        in->right_button |= event->button.button == SDL_BUTTON_RIGHT;
        break;
    case SDL_MOUSEMOTION:
        in->pointer_moved = true;
        in->look_x += RADIANS_A_PIXEL * (float)event->motion.xrel;
        in->look_y -= RADIANS_A_PIXEL * (float)event->motion.yrel;
        break;
    case SDL_MOUSEWHEEL:
        in->wheel += (float)event->wheel.y;
        break;
    default:
        break;
    }
}

void input_poll(input *in, SDL_Window *window) {
    *in = (input){0};
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        take_event(in, &event);
    }
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    for (int key = 0; key < SDL_NUM_SCANCODES; key++) {
        in->held[key] = keys[key] || in->pressed[key];
    }

    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    const Uint32 buttons = SDL_GetMouseState(&x, &y);
    SDL_GetWindowSize(window, &width, &height);
    in->left_button |= (buttons & SDL_BUTTON_LMASK) != 0;
    in->right_button |= (buttons & SDL_BUTTON_RMASK) != 0;
    in->aspect = (float)width / (float)SDL_max(height, 1);
    in->pointer_x = (float)(2 * x - width) / (float)SDL_max(height, 1);
    in->pointer_y = (float)(height - 2 * y) / (float)SDL_max(height, 1);
}

float input_axis(const input *in, SDL_Scancode negative, SDL_Scancode positive) {
    return (float)in->held[positive] - (float)in->held[negative];
}
