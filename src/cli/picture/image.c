// Writes frames to a PNG or a GIF file.
#include "image.h"

#include "cli/options.h"

#if !defined(BW_HAS_STB) || !defined(BW_HAS_GIF)

image_file *image_open(const char *path, int width, int height) {
    (void)width;
    (void)height;
    complain("cannot write '%s': this build lacks stb or giflib", path);
    return NULL;
}

void image_add(image_file *image, const uint8_t *rgb, double seconds) {
    (void)image;
    (void)rgb;
    (void)seconds;
}

bool image_close(image_file *image, bool is_complete) {
    (void)image;
    (void)is_complete;
    return false;
}

#else

#include "cli/output.h"
#include "palette.h"

#include <gif_lib.h>
#include <math.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct image_file {
    output_file output;
    GifFileType *gif; ///< Null for a PNG.
    int width, height;
    double seconds; ///< Of the frames so far.
    bool is_good;
};

static void write_bytes(void *context, void *bytes, int count) {
    (void)fwrite(bytes, 1, (size_t)count, context);
}

static int write_gif_bytes(GifFileType *gif, const GifByteType *bytes, int count) {
    return (int)fwrite(bytes, 1, (size_t)count, gif->UserData);
}

static bool begin_gif(image_file *image) {
    static const unsigned char loop_for_ever[] = {1, 0, 0};
    int error = 0;
    GifFileType *gif = image->gif = EGifOpen(image->output.stream, write_gif_bytes, &error);
    if (gif) {
        EGifSetGifVersion(gif, true);
    }
    return gif && EGifPutScreenDesc(gif, image->width, image->height, 8, 0, NULL) &&
           EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(gif, sizeof loop_for_ever, loop_for_ever) &&
           EGifPutExtensionTrailer(gif);
}

image_file *image_open(const char *path, int width, int height) {
    image_file *image = calloc(1, sizeof *image);
    if (!image) {
        complain("out of memory");
    }
    if (!image || !output_open(&image->output, path)) {
        free(image);
        return NULL;
    }
    image->width = width;
    image->height = height;
    image->is_good = !has_extension(path, ".gif") || begin_gif(image);
    return image;
}

static bool put_gif_frame(const image_file *image, const palette *colors, uint8_t *indices,
                          int delay) {
    GifColorType entries[PALETTE_SIZE];
    for (size_t i = 0; i < PALETTE_SIZE; i++) {
        entries[i] = (GifColorType){colors->rgb[i][0], colors->rgb[i][1], colors->rgb[i][2]};
    }
    const ColorMapObject map = {.ColorCount = PALETTE_SIZE, .BitsPerPixel = 8, .Colors = entries};
    const GraphicsControlBlock control = {DISPOSE_DO_NOT, false, delay, NO_TRANSPARENT_COLOR};
    GifByteType extension[4];
    const int length = (int)EGifGCBToExtension(&control, extension);
    return EGifPutExtension(image->gif, GRAPHICS_EXT_FUNC_CODE, length, extension) &&
           EGifPutImageDesc(image->gif, 0, 0, image->width, image->height, false, &map) &&
           EGifPutLine(image->gif, indices, image->width * image->height);
}

/// Delays are whole hundredths of a second, so each makes up for the rounding of the last.
static bool add_gif_frame(image_file *image, const uint8_t *rgb, double seconds) {
    const size_t count = (size_t)image->width * (size_t)image->height;
    const double delay = round(100.0 * (image->seconds + seconds)) - round(100.0 * image->seconds);
    image->seconds += seconds;
    palette colors;
    uint8_t *indices = malloc(count);
    const bool is_added = indices && palette_reduce(rgb, count, &colors, indices) &&
                          put_gif_frame(image, &colors, indices, (int)fmin(delay, 65535.0));
    free(indices);
    return is_added;
}

void image_add(image_file *image, const uint8_t *rgb, double seconds) {
    if (image->is_good) {
        image->is_good = image->gif
                             ? add_gif_frame(image, rgb, seconds)
                             : stbi_write_png_to_func(write_bytes, image->output.stream,
                                                      image->width, image->height, 3, rgb, 0);
    }
}

bool image_close(image_file *image, bool is_complete) {
    int error = 0;
    const bool is_encoded = (!image->gif || EGifCloseFile(image->gif, &error)) && image->is_good;
    if (is_complete && !is_encoded) {
        complain("cannot write '%s': the picture could not be encoded", image->output.path);
    }
    const bool is_good = output_close(&image->output, is_complete && is_encoded);
    free(image);
    return is_good;
}

#endif
