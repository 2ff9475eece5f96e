# The target `plugin`: every part that was built, in the one shared library that the bindings load.

set(parts "")
foreach(part bulletweave bulletweave_threads bulletweave_file bulletweave_bulletml bulletweave_gpu)
    if(TARGET ${part})
        list(APPEND parts ${part})
    endif()
endforeach()

# A static library gives up only what is referred to, so the objects are named as well.
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(plugin SHARED EXCLUDE_FROM_ALL ${objects})
bw_apply_flags(plugin)
target_link_libraries(plugin PRIVATE ${parts})
set_target_properties(plugin PROPERTIES
    OUTPUT_NAME bulletweave-plugin LINKER_LANGUAGE C WINDOWS_EXPORT_ALL_SYMBOLS ON)
if(WIN32)
    set_target_properties(plugin PROPERTIES PREFIX "")
endif()
