// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x4b7b3dbc95cfe30eu, 0x59f9fc56d4ed51f0u, 0x896a0652551c7b29u},
{0x16e0c4da590879edu, 0xea76d22fb30c4184u, 0xdd7c075f643e4e2au},
{0x97180cb845c428f6u, 0x3491693df5b55151u, 0x551e265e2fcfb828u},
{0x60334e758ed00cefu, 0xa24d1a4486730f32u, 0x3012421cc1a8b6b5u},
{0x584acb7e8d3e83d2u, 0x3f13712e9b7ec762u, 0x7c91347ca514d828u},
{0x9bde8ae1278ca8c1u, 0x3913a7c97261b702u, 0x26b8bfdf5faa506du},
