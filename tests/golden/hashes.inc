// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x3732e802a0e0c716u, 0xdf80beab5fca1309u, 0x75d730ebc0d6ed53u},
{0xec4152019f18d1a6u, 0xc133fd43e4357c64u, 0x598d0b47ed7d09d7u},
{0x364258e17d2c8d43u, 0xa41bd9b7cade0049u, 0x1db0260598179288u},
{0xd21046d7703fca17u, 0x131281dd33a9c9b6u, 0xaa188288465603c7u},
{0x269c374d11b46effu, 0xaec251eb26454146u, 0x4e72a43eb60516dcu},
{0x9e20beaf6fa33089u, 0x02c3c244d908eebdu, 0xe2a74d91ee31d744u},
