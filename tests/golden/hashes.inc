// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0xe0e5c3366a29251cu, 0x50318163000fcab2u, 0xd094a0a5e0de3caau},
{0xc6f13cea59edf159u, 0x317d1b6f7ba84cceu, 0xee41e7735a2a800cu},
{0x3e948ac3af2cbf60u, 0xc1b3b497ff6c3556u, 0x07d1fbd3a63b357au},
{0x098a4ce61583fd89u, 0xc7504b97acd5699eu, 0xa8caee0d0a95e849u},
{0x28dff35226f0e9f7u, 0x3a2d6050342b45cdu, 0x6cbb2e10c016801du},
{0xd4bcf699339470e6u, 0x749d39df3388dbf8u, 0xa93affe3b0d06421u},
