bw_add_test(unit_thread_pool SOURCES test_thread_pool.c USES threads LABELS unit threaded)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    bw_add_test(unit_processors SOURCES test_processors.c USES threads LABELS unit threaded)
endif()
