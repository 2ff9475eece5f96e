// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x4d22205a075c7185u, 0x39faf0444828450bu, 0x01a0b1fa0f9dcf95u},
{0x1319ec7cb278ff83u, 0x01b8bd2d18a2a3d3u, 0x133c34867266183fu},
{0x8d05001621bfc83bu, 0x279d1ccba24167f3u, 0x9a99c3309b40f350u},
{0x5626eb97d4d1b80cu, 0xa6d8bf234fe36350u, 0x6fdfabd39706e0b8u},
{0x9efd6c4b8fe8a3a5u, 0xaec251eb26454146u, 0x34a77251085d20b9u},
{0xc7ab286f865ed2c0u, 0x02c3c244d908eebdu, 0x8fd51d4826219b34u},
