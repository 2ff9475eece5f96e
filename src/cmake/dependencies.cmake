# Finds the outside libraries that optional parts use. It is installed with the package, whose
# static libraries need them again.

# name: Debian package, pkg-config module, a header, its folder under include/, then libraries.
set(BW_DEPENDENCY_assimp libassimp-dev assimp assimp/cimport.h . assimp)
set(BW_DEPENDENCY_bullet libbullet-dev bullet btBulletCollisionCommon.h bullet
                         BulletDynamics BulletCollision LinearMath)
set(BW_DEPENDENCY_cmocka libcmocka-dev cmocka cmocka.h . cmocka)
set(BW_DEPENDENCY_embree libembree-dev - embree3/rtcore.h . embree3)
set(BW_DEPENDENCY_epoxy libepoxy-dev epoxy epoxy/gl.h . epoxy)
set(BW_DEPENDENCY_expat libexpat1-dev expat expat.h . expat)
set(BW_DEPENDENCY_gif libgif-dev - gif_lib.h . gif)
set(BW_DEPENDENCY_libbulletml libbulletml-dev - bulletml/bulletmlrunner.h . bulletml)
set(BW_DEPENDENCY_sdl2 libsdl2-dev sdl2 SDL.h SDL2 SDL2)
set(BW_DEPENDENCY_stb libstb-dev stb stb_image_write.h stb stb)
set(BW_DEPENDENCY_yaml libyaml-dev yaml-0.1 yaml.h . yaml)

# Makes the target bw_dependency::<name> if the library is there.
function(bw_find_dependency name)
    if(TARGET bw_dependency::${name})
        return()
    endif()
    set(libraries ${BW_DEPENDENCY_${name}})
    list(POP_FRONT libraries package module header folder)
    find_path(BW_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${folder})
    mark_as_advanced(BW_${name}_INCLUDE_DIR)
    if(NOT BW_${name}_INCLUDE_DIR)
        return()
    endif()
    set(paths "")
    foreach(library IN LISTS libraries)
        find_library(BW_${library}_LIBRARY NAMES ${library} lib${library})
        mark_as_advanced(BW_${library}_LIBRARY)
        if(NOT BW_${library}_LIBRARY)
            return()
        endif()
        list(APPEND paths "${BW_${library}_LIBRARY}")
    endforeach()
    get_filename_component(include_dir "${BW_${name}_INCLUDE_DIR}" ABSOLUTE)
    add_library(bw_dependency::${name} INTERFACE IMPORTED GLOBAL)
    set_target_properties(bw_dependency::${name} PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${include_dir}" INTERFACE_LINK_LIBRARIES "${paths}")
endfunction()
