file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
# A static bulletweave::bulletml, which this library links, holds src/text already.
if(BUILD_SHARED_LIBS OR NOT TARGET bulletweave::bulletml)
    file(GLOB text_sources CONFIGURE_DEPENDS ../text/*.c)
    list(APPEND sources ${text_sources})
endif()
bw_add_library(file DESCRIPTION "Attack files for bulletweave"
               SOURCES ${sources} USES yaml OPTIONAL assimp bulletml)
