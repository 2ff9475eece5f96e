file(GLOB sources CONFIGURE_DEPENDS *.c)
bw_add_library(file DESCRIPTION "Attack files for bulletweave"
               SOURCES ${sources} USES yaml OPTIONAL assimp bulletml)
