# What the bw command, the viewer and the playground share. It is not installed.

file(GLOB sources CONFIGURE_DEPENDS *.c)
bw_add_helper(bw_preview SOURCES ${sources} USES file OPTIONAL bulletml)
if(TARGET bw_preview)
    target_include_directories(bw_preview PUBLIC "${PROJECT_SOURCE_DIR}/src")
    set_target_properties(bw_preview PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
