bw_add_test(unit_thread_pool SOURCES test_thread_pool.c USES threads LABELS unit threaded)
