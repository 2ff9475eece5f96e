// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0xa7e33b4ec3c51a78u, 0x14d32aab09ada5dcu, 0x2c7f855d5865b003u},
{0xff0230e4d792e6d6u, 0x0f194ee0d887afccu, 0xdd58deacb5be1f53u},
{0x117969853a2694c7u, 0xe9aff33ba117a93eu, 0x83b606ccac10ae39u},
{0x4bd99f77c4e2c78au, 0xa6c24ad7bc8c4c67u, 0x67973be93aa91f8eu},
{0x19d009b62eafb77bu, 0x3a2d6050342b45cdu, 0x4e4ec56ed6d0f6aeu},
{0xeb65a2b2edc26fccu, 0x749d39df3388dbf8u, 0x9d07a2f47041e24du},
