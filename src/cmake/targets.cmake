# The functions that declare this project's libraries, programs, examples and tests.
#
# All take:
#   SOURCES   files, in C or C++
#   USES      what the target links: a part (threads, file, bulletml, gpu), an outside library named
#             in dependencies.cmake, or any CMake target. If one is missing, the target is left out
#             with a message, so guard further commands with if(TARGET ...).
#   OPTIONAL  the same, but linked only where found, which defines BW_HAS_<NAME>
# All link the core and libm, and can include cglm.

# Sets `result` to the target that a name in USES stands for, or to nothing.
function(bw_resolve name result)
    set(target ${name})
    if(TARGET bulletweave::${name})
        set(target bulletweave::${name})
    elseif(DEFINED BW_DEPENDENCY_${name})
        bw_find_dependency(${name})
        set(target bw_dependency::${name})
    elseif(name MATCHES "^(threads|file|bulletml|gpu)$")
        set(target bulletweave::${name})
    endif()
    if(NOT TARGET ${target})
        set(target "")
    endif()
    set(${result} "${target}" PARENT_SCOPE)
endfunction()

# Sets `result` to whether `what` can be built from `sources` and `uses`, and says why not.
function(bw_can_build what sources uses result)
    set(missing "")
    foreach(name IN LISTS uses)
        bw_resolve(${name} target)
        if(NOT target AND DEFINED BW_DEPENDENCY_${name})
            list(GET BW_DEPENDENCY_${name} 0 package)
            list(APPEND missing "${name} (${package})")
        elseif(NOT target)
            list(APPEND missing "${name}")
        endif()
    endforeach()
    if(sources MATCHES "\\.cpp(;|$)" AND NOT CMAKE_CXX_COMPILER_LOADED)
        list(APPEND missing "a C++ compiler")
    endif()
    set(${result} TRUE PARENT_SCOPE)
    if(missing)
        list(JOIN missing ", " missing)
        message(STATUS "bulletweave: leaving out ${what}, which needs ${missing}")
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()

# Gives `target` our flags and its libraries. Sets `linked` to the names that it found.
function(bw_link target scope uses optional)
    bw_apply_flags(${target})
    target_include_directories(${target} SYSTEM PRIVATE ${BW_CGLM_HEADERS})
    set(linked "")
    foreach(name IN LISTS uses optional)
        bw_resolve(${name} library)
        if(library)
            target_link_libraries(${target} ${scope} ${library})
            list(APPEND linked ${name})
        endif()
        if(library AND name IN_LIST optional)
            string(TOUPPER "BW_HAS_${name}" macro)
            target_compile_definitions(${target} ${scope} ${macro})
        elseif(NOT library)
            message(STATUS "bulletweave: building ${target} without ${name}")
        endif()
    endforeach()
    target_link_libraries(${target} PUBLIC bulletweave::bulletweave)
    if(UNIX)
        target_link_libraries(${target} PRIVATE m)
    endif()
    set(linked "${linked}" PARENT_SCOPE)
endfunction()

# Lets `target` use src/base. A shared core hides that code, so there it links a private copy.
function(bw_use_base target)
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src")
    if(TARGET bulletweave_base)
        target_link_libraries(${target} PRIVATE bulletweave_base)
        if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
            target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
        endif()
    endif()
endfunction()

# The properties of a library that users link as bulletweave::<part>.
function(bw_publish_library target part file_name)
    add_library(bulletweave::${part} ALIAS ${target})
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${part} OUTPUT_NAME ${file_name} DEFINE_SYMBOL BW_BUILDING_SHARED
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
        POSITION_INDEPENDENT_CODE ON)
endfunction()

# bw_add_library(<part> DESCRIPTION <text> ...) makes the target bulletweave_<part>, known to users
# as bulletweave::<part> and to pkg-config as bulletweave-<part>.
function(bw_add_library part)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESCRIPTION" "SOURCES;USES;OPTIONAL")
    bw_can_build("bulletweave::${part}" "${arg_SOURCES}" "${arg_USES}" possible)
    if(possible)
        set(target bulletweave_${part})
        add_library(${target} ${arg_SOURCES})
        bw_publish_library(${target} ${part} bulletweave-${part})
        bw_use_base(${target})
        bw_link(${target} PRIVATE "${arg_USES}" "${arg_OPTIONAL}")
        bw_install_library(${target} ${part} "${arg_DESCRIPTION}" "${linked}")
    endif()
endfunction()

# bw_add_helper(<name> ...) makes a static library that programs of this project share. They get
# its folder on their include path, and all that it uses.
function(bw_add_helper name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;OPTIONAL")
    bw_can_build("${name}" "${arg_SOURCES}" "${arg_USES}" possible)
    if(possible)
        add_library(${name} STATIC ${arg_SOURCES})
        target_include_directories(${name} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
        bw_use_base(${name})
        bw_link(${name} PUBLIC "${arg_USES}" "${arg_OPTIONAL}")
    endif()
endfunction()

# bw_add_program(<name> [INSTALL] ...) makes bin/<name>, which may use src/base.
function(bw_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "INSTALL" "" "SOURCES;USES;OPTIONAL")
    bw_can_build("${name}" "${arg_SOURCES}" "${arg_USES}" possible)
    if(NOT possible)
        return()
    endif()
    add_executable(${name} ${arg_SOURCES})
    bw_use_base(${name})
    bw_link(${name} PRIVATE "${arg_USES}" "${arg_OPTIONAL}")
    if(arg_INSTALL AND BW_INSTALL)
        bw_set_install_rpath(${name} "${CMAKE_INSTALL_FULL_BINDIR}")
        install(TARGETS ${name})
    endif()
endfunction()

# Has CTest run the program `name` in its build folder.
function(bw_register_test name arguments labels)
    add_test(NAME ${name} COMMAND ${name} ${arguments})
    set_tests_properties(${name} PROPERTIES LABELS "${labels}" TIMEOUT 300 SKIP_RETURN_CODE 77)
    if("threaded" IN_LIST labels)
        add_dependencies(threaded_tests ${name})
    endif()
endfunction()

# bw_add_example(<name> [TEST] [ARGS ...] [LABELS ...] ...) makes bin/<name>, which sees the public
# API alone. With TEST, CTest runs it with ARGS.
function(bw_add_example name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "TEST" "" "SOURCES;USES;OPTIONAL;ARGS;LABELS")
    bw_can_build("the example ${name}" "${arg_SOURCES}" "${arg_USES}" possible)
    if(NOT possible)
        return()
    endif()
    add_executable(${name} ${arg_SOURCES})
    bw_link(${name} PRIVATE "${arg_USES}" "${arg_OPTIONAL}")
    if(arg_TEST AND BW_BUILD_TESTS)
        bw_register_test(${name} "${arg_ARGS}" "example;${arg_LABELS}")
    endif()
endfunction()

# bw_add_test(<name> [ARGS ...] [LABELS ...] ...) makes a cmocka program. It links tests/support,
# includes from src/ and tests/, and has the checkout's path as the string BW_SOURCE_DIR.
# Tests with the label `threaded` also run under ThreadSanitizer. Exit status 77 means skipped.
function(bw_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;OPTIONAL;ARGS;LABELS")
    bw_add_program(${name} SOURCES ${arg_SOURCES} USES test_support ${arg_USES}
                   OPTIONAL ${arg_OPTIONAL})
    if(TARGET ${name})
        bw_register_test(${name} "${arg_ARGS}" "${arg_LABELS}")
    endif()
endfunction()

# Adds each folder below the current one that has a CMakeLists.txt and matches one of the globs.
# A folder named common goes first, so that the others can use its targets.
function(bw_add_subdirectories)
    list(TRANSFORM ARGN APPEND /CMakeLists.txt OUTPUT_VARIABLE globs)
    file(GLOB lists CONFIGURE_DEPENDS ${globs})
    set(common ${lists})
    list(FILTER common INCLUDE REGEX "/common/CMakeLists.txt$")
    list(PREPEND lists ${common})
    list(REMOVE_DUPLICATES lists)
    foreach(list IN LISTS lists)
        get_filename_component(folder "${list}" DIRECTORY)
        add_subdirectory("${folder}")
    endforeach()
endfunction()
