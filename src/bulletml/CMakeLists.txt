file(GLOB sources CONFIGURE_DEPENDS *.c ../text/*.c)
bw_add_library(bulletml DESCRIPTION "Plays BulletML files" SOURCES ${sources} USES expat)

# Only an iconv inside the C library is used, so that users have nothing more to link.
include(CheckSymbolExists)
check_symbol_exists(iconv_open iconv.h BW_HAS_ICONV)
if(TARGET bulletweave_bulletml AND BW_HAS_ICONV)
    target_compile_definitions(bulletweave_bulletml PRIVATE BW_HAS_ICONV)
endif()
