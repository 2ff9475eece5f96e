# Each .c file here is a small program that needs the core alone, and is also a test. Larger
# examples have a folder each; common/ goes first, as it holds what they share.

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    bw_add_example(${name} SOURCES "${source}" OPTIONAL threads TEST)
endforeach()

bw_add_subdirectories(*)
