// For headers that both C and GLSL read: what C makes of their words. Such a header passes
// everything by value, and uses only the maths that src/gpu/shaders/maths.glsl has too.
#ifndef BW_BASE_SHARED_H
#define BW_BASE_SHARED_H

#define BW_RECORD(name)                                                                            \
    typedef struct name name;                                                                      \
    struct name

#define BW_SHARED static inline

/// A float in GLSL.
typedef double bw_real;
#define bw_real_from(whole) ((double)(whole))

#endif
