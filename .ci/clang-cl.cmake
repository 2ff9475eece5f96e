# Builds for Windows on x86-64 with clang-cl, and runs tests under Wine. Wine's headers and import
# libraries (libwine-dev) stand in for Microsoft's.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
file(REAL_PATH /usr/bin/clang clang)
get_filename_component(llvm "${clang}" DIRECTORY)
set(CMAKE_C_COMPILER "${llvm}/clang-cl")
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES
    /usr/include/wine/wine/msvcrt /usr/include/wine/wine/windows)
add_compile_options(-DHUGE_VALF=INFINITY /GS-) # Wine lacks this macro, and stack cookies.
set(wine /usr/lib/x86_64-linux-gnu/wine/x86_64-windows)
set(CMAKE_C_STANDARD_LIBRARIES
    "${wine}/libwinecrt0.a ${wine}/libucrtbase.a ${wine}/libkernel32.a ${wine}/libntdll.a"
    CACHE STRING "")
set(CMAKE_EXE_LINKER_FLAGS_INIT "/nodefaultlib /manifest:no /entry:mainCRTStartup")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_TRY_COMPILE_CONFIGURATION Release)
set(CMAKE_FIND_ROOT_PATH /usr/include/wine)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
