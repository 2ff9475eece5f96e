# The playground is built by ./run, from the project in wasm/. Here its C is only compiled, so that
# the warnings and linters of an ordinary build cover it.

file(GLOB sources CONFIGURE_DEPENDS wasm/*.c)
bw_add_helper(playground SOURCES ${sources} USES bw_preview)
