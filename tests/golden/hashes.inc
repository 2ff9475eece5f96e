// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0xe0e5c3366a29251cu, 0x8673c90bf00d9f33u, 0xa4933d7f36c09f78u},
{0xc6f13cea59edf159u, 0x79575010b4d95a17u, 0x2233ddac09d1fa6fu},
{0xa34420236c8281b4u, 0x9bf2df4d865d71dcu, 0xc44c54d8d4af116cu},
{0x2ab9e2188632a271u, 0x3ff58cd66348a7e6u, 0x3475b4af4df66209u},
{0x28dff35226f0e9f7u, 0x3a2d6050342b45cdu, 0xcdc471995276fcb4u},
{0xd4bcf699339470e6u, 0x749d39df3388dbf8u, 0x3e68ed1098d3f5f1u},
