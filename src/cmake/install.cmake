# Install rules: libraries, headers, the CMake package and pkg-config files.

include(CMakePackageConfigHelpers)
# GNUInstallDirs writes to the cache, which a parent project shares.
if(BW_INSTALL)
    include(GNUInstallDirs)
    set(BW_PACKAGE_DIR "${CMAKE_INSTALL_LIBDIR}/cmake/bulletweave")
endif()

# Lets an installed shared library or program in `directory` find the libraries from any prefix.
function(bw_set_install_rpath target directory)
    if(BUILD_SHARED_LIBS AND NOT DEFINED CMAKE_INSTALL_RPATH)
        file(RELATIVE_PATH to_libraries "${directory}" "${CMAKE_INSTALL_FULL_LIBDIR}")
        set(origin "$ORIGIN")
        if(APPLE)
            set(origin "@loader_path")
        endif()
        set_target_properties(${target} PROPERTIES INSTALL_RPATH "${origin}/${to_libraries}")
    endif()
endfunction()

# Writes <library>.pc. A static library needs its `uses` in every link, so they are public there.
function(bw_install_pkg_config library description uses)
    set(requires "")
    set(modules "")
    set(flags "")
    if(NOT library STREQUAL "bulletweave")
        set(requires "bulletweave")
    elseif(UNIX)
        set(flags -lm)
    endif()
    foreach(name IN LISTS uses)
        if(DEFINED BW_DEPENDENCY_${name})
            list(GET BW_DEPENDENCY_${name} 1 module)
            list(APPEND modules ${module})
        elseif(TARGET bulletweave::${name})
            list(APPEND requires bulletweave-${name})
        elseif(name STREQUAL "Threads::Threads" AND UNIX)
            list(APPEND flags -pthread)
        endif()
    endforeach()
    if(BUILD_SHARED_LIBS)
        set(flags "")
    else()
        list(APPEND requires ${modules})
    endif()
    list(JOIN requires ", " requires)
    list(JOIN flags " " flags)
    file(RELATIVE_PATH to_headers
         "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    configure_file("${PROJECT_SOURCE_DIR}/src/cmake/library.pc.in"
                   "${PROJECT_BINARY_DIR}/${library}.pc" @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/${library}.pc"
            DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

# Installs bulletweave::<part>, and records for the package which outside libraries it needs.
function(bw_install_library target part description uses)
    if(NOT BW_INSTALL)
        return()
    endif()
    bw_set_install_rpath(${target} "${CMAKE_INSTALL_FULL_LIBDIR}")
    install(TARGETS ${target} EXPORT bulletweave-${part}
            INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(EXPORT bulletweave-${part} NAMESPACE bulletweave:: FILE ${part}-targets.cmake
            DESTINATION "${BW_PACKAGE_DIR}")
    get_target_property(library ${target} OUTPUT_NAME)
    bw_install_pkg_config(${library} "${description}" "${uses}")
    if(BUILD_SHARED_LIBS)
        set(uses "")
    endif()
    list(JOIN uses " " uses)
    set_property(GLOBAL APPEND_STRING PROPERTY BW_PACKAGE_PARTS
                 "bw_import_part(${part} ${uses})\n")
endfunction()

function(bw_install_package)
    if(NOT BW_INSTALL)
        return()
    endif()
    get_property(parts GLOBAL PROPERTY BW_PACKAGE_PARTS)
    set(package "${PROJECT_BINARY_DIR}/package")
    configure_package_config_file(src/cmake/bulletweave-config.cmake.in
        "${package}/bulletweave-config.cmake" INSTALL_DESTINATION "${BW_PACKAGE_DIR}")
    write_basic_package_version_file("${package}/bulletweave-config-version.cmake"
        COMPATIBILITY SameMajorVersion)
    install(FILES "${package}/bulletweave-config.cmake"
                  "${package}/bulletweave-config-version.cmake" src/cmake/dependencies.cmake
            DESTINATION "${BW_PACKAGE_DIR}")
    install(DIRECTORY include/bulletweave DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/bulletweave")
endfunction()
