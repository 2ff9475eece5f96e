// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0xe0e5c3366a29251cu, 0x50318163000fcab2u, 0xa4933d7f36c09f78u},
{0xc6f13cea59edf159u, 0x317d1b6f7ba84cceu, 0x2233ddac09d1fa6fu},
{0x3e948ac3af2cbf60u, 0xc1b3b497ff6c3556u, 0x2b0eafd2b24f39ccu},
{0x098a4ce61583fd89u, 0xc7504b97acd5699eu, 0xa71d045166030fcau},
{0x28dff35226f0e9f7u, 0x3a2d6050342b45cdu, 0xcdc471995276fcb4u},
{0xd4bcf699339470e6u, 0x749d39df3388dbf8u, 0x3e68ed1098d3f5f1u},
