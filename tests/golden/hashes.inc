// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x2aa5179d9bc8ad4bu, 0xf131178d73b93255u, 0xf0ca769844dc7c60u},
{0xadfcdfd6e909b20du, 0x3d55ef4a5abdd323u, 0x970b1c0a31b5963fu},
{0xa34420236c8281b4u, 0x6077509144ba7cb6u, 0x3145c0d25bf618fdu},
{0x2ab9e2188632a271u, 0x33ef433392462544u, 0x07b96d2494542f85u},
{0x28dff35226f0e9f7u, 0x3a2d6050342b45cdu, 0xcdc471995276fcb4u},
{0xd4bcf699339470e6u, 0x749d39df3388dbf8u, 0x3e68ed1098d3f5f1u},
