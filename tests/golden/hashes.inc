// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x6bd51b27f98be511u, 0x78a6f431fc161f45u, 0xacbff09d2fd09ec2u},
{0xe5e4bdb7bf91de5bu, 0x96ae6ef082b232b6u, 0x1dad0bd02c561ab2u},
{0x29ac267b27c03f51u, 0x2e57325eaf65b254u, 0xa1664decc7b7c290u},
{0xe281c98e26d96afbu, 0x7df1fdb3f6b3e238u, 0x5c8e22ce19cc8be3u},
{0x9efd6c4b8fe8a3a5u, 0xaec251eb26454146u, 0x34a77251085d20b9u},
{0xc7ab286f865ed2c0u, 0x02c3c244d908eebdu, 0x8fd51d4826219b34u},
