// Seals and opens the envelope of a snapshot.
#include "base/stream.h"

void bw_envelope_seal(void *snapshot, size_t size, uint32_t magic, bw_checksum_fn *checksum) {
    const unsigned char *const contents = (unsigned char *)snapshot + sizeof(bw_envelope);
    const bw_envelope envelope = {magic, bw_version(), size,
                                  checksum(contents, size - sizeof envelope)};
    memcpy(snapshot, &envelope, sizeof envelope);
}

bool bw_envelope_open(bw_reader *reader, bw_errors *errors, const void *snapshot, size_t size,
                      uint32_t magic, const char *what, bw_checksum_fn *checksum) {
    bw_envelope envelope;
    if (!bw_check_pointer(errors, "snapshot", snapshot)) {
        return false;
    }
    if (size < sizeof envelope) {
        bw_refuse(errors, BW_ERROR_DATA, "size is %.0f, which is too short for a snapshot",
                  (double)size);
        return false;
    }
    *reader = (bw_reader){snapshot, (const unsigned char *)snapshot + size, errors};
    bw_reread(reader, &envelope, sizeof envelope);
    if (envelope.magic != magic) {
        bw_refuse(errors, BW_ERROR_DATA, "snapshot does not begin as a snapshot of %s does", what);
    } else if (envelope.version != bw_version()) {
        bw_refuse(errors, BW_ERROR_DATA, "snapshot is of version %u of the library, and this is %u",
                  envelope.version, bw_version());
    } else if (envelope.size != size) {
        bw_refuse(errors, BW_ERROR_DATA, "size is %.0f, but the snapshot was %.0f bytes long",
                  (double)size, (double)envelope.size);
    } else if (envelope.checksum != checksum(reader->at, size - sizeof envelope)) {
        bw_refuse(errors, BW_ERROR_DATA, "snapshot is damaged: its checksum is wrong");
    } else {
        return true;
    }
    return false;
}

bool bw_check_snapshot_fits(bw_errors *errors, uint64_t size, size_t capacity) {
    if (size > capacity) {
        bw_refuse(errors, BW_ERROR_CAPACITY, "capacity is %.0f, but the snapshot needs %.0f bytes",
                  (double)capacity, (double)size);
    }
    return size <= capacity;
}
