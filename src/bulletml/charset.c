// Expat's handler for the declared encodings that it lacks, such as Shift_JIS and EUC-JP.
#include "bulletml/charset.h"

#ifdef BW_HAS_ICONV

#include "text/characters.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LENGTH = 4, MALFORMED = -1, INCOMPLETE = -2 };

typedef struct charset {
    iconv_t converter;
    size_t lengths[256]; ///< Of a character, by its first byte.
} charset;

/// The character that `length` bytes stand for, or MALFORMED, or INCOMPLETE.
static int decode(const charset *set, const char *bytes, size_t length) {
    char input[MAX_LENGTH];
    unsigned char unit[2];
    char *in = memcpy(input, bytes, length);
    char *out = (char *)unit;
    size_t room = sizeof unit;
    if (iconv(set->converter, &in, &length, &out, &room) == (size_t)-1) {
        return errno == EINVAL ? INCOMPLETE : MALFORMED;
    }
    return room == 0 ? unit[0] << 8 | unit[1] : MALFORMED;
}

static int XMLCALL convert(void *data, const char *bytes) {
    const charset *const set = data;
    const int code = decode(set, bytes, set->lengths[(unsigned char)bytes[0]]);
    return code < 0 ? MALFORMED : code;
}

static void XMLCALL release(void *data) {
    (void)iconv_close(((charset *)data)->converter);
    free(data);
}

/// Expat's entry for a byte: its character, or minus the length of the characters that it starts.
static int describe_byte(charset *set, int byte) {
    const char sample[MAX_LENGTH] = {(char)byte, '\xB0', '\xB0', '\xB0'};
    const int code = decode(set, sample, 1);
    size_t length = 1;
    while (length < MAX_LENGTH && decode(set, sample, length) == INCOMPLETE) {
        length++;
    }
    set->lengths[byte] = length;
    return length == 1 ? code : -(int)length;
}

int XMLCALL bw_ml_describe_charset(void *context, const XML_Char *name, XML_Encoding *encoding) {
    (void)context;
    // What Windows saves as Shift_JIS is its own superset, code page 932.
    iconv_t converter = iconv_open("UTF-16BE", bw_text_is_word(name, "shift_jis") ? "CP932" : name);
    if ((intptr_t)converter == -1) {
        return XML_STATUS_ERROR;
    }
    charset *const set = malloc(sizeof *set);
    if (set == NULL) {
        (void)iconv_close(converter);
        return XML_STATUS_ERROR;
    }
    set->converter = converter;
    for (int byte = 0; byte < 256; byte++) {
        encoding->map[byte] = describe_byte(set, byte);
    }
    encoding->data = set;
    encoding->convert = convert;
    encoding->release = release;
    return XML_STATUS_OK;
}

#else

/// Without iconv each byte stands for itself. The markup is ASCII, and equal labels stay equal.
int XMLCALL bw_ml_describe_charset(void *context, const XML_Char *name, XML_Encoding *encoding) {
    (void)context, (void)name;
    for (int byte = 0; byte < 256; byte++) {
        encoding->map[byte] = byte;
    }
    return XML_STATUS_OK;
}

#endif
