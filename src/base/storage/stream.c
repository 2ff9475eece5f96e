// Seals and opens the envelope of a snapshot or a save.
#include "base/storage/stream.h"

#include <bulletweave/snapshot.h>

void bw_envelope_seal(const bw_format *format, void *bytes, size_t size) {
    const unsigned char *const contents = (unsigned char *)bytes + sizeof(bw_envelope);
    const bw_envelope envelope = {format->magic, format->is_save ? BW_SAVE_FORMAT : bw_version(),
                                  size, format->checksum(contents, size - sizeof envelope)};
    memcpy(bytes, &envelope, sizeof envelope);
}

bool bw_envelope_open(const bw_format *format, bw_reader *reader, bw_errors *errors,
                      const void *bytes, size_t size) {
    const char *const noun = format->is_save ? "save" : "snapshot";
    bw_envelope envelope;
    if (!bw_check_pointer(errors, noun, bytes)) {
        return false;
    }
    if (size < sizeof envelope) {
        bw_refuse(errors, BW_ERROR_DATA, "size is %.0f, which is too short for a %s", (double)size,
                  noun);
        return false;
    }
    *reader = (bw_reader){bytes, (const unsigned char *)bytes + size, errors, noun};
    bw_reread(reader, &envelope, sizeof envelope);
    if (envelope.magic != format->magic) {
        bw_refuse(errors, BW_ERROR_DATA, "%s does not begin as a %s of %s does", noun, noun,
                  format->owner);
    } else if (format->is_save && (envelope.version == 0 || envelope.version > BW_SAVE_FORMAT)) {
        bw_refuse(errors, BW_ERROR_DATA, "save is of format %u, and this release reads up to %u",
                  envelope.version, BW_SAVE_FORMAT);
    } else if (!format->is_save && envelope.version != bw_version()) {
        bw_refuse(errors, BW_ERROR_DATA, "snapshot is of version %u of the library, and this is %u",
                  envelope.version, bw_version());
    } else if (envelope.size != size) {
        bw_refuse(errors, BW_ERROR_DATA, "size is %.0f, but the %s was %.0f bytes long",
                  (double)size, noun, (double)envelope.size);
    } else if (envelope.checksum != format->checksum(reader->at, size - sizeof envelope)) {
        bw_refuse(errors, BW_ERROR_DATA, "%s is damaged: its checksum is wrong", noun);
    } else {
        return true;
    }
    return false;
}

bool bw_check_buffer(bw_errors *errors, const char *noun, uint64_t size, size_t capacity) {
    if (size > capacity) {
        bw_refuse(errors, BW_ERROR_CAPACITY, "capacity is %.0f, but the %s needs %.0f bytes",
                  (double)capacity, noun, (double)size);
    }
    return size <= capacity;
}

bool bw_check_save_size(bw_errors *errors, uint64_t size) {
    if (size > UINT32_MAX) {
        bw_refuse(errors, BW_ERROR_CAPACITY, "the save would take %.0f bytes, which is over 4 GiB",
                  (double)size);
    }
    return size <= UINT32_MAX;
}
