// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x090fae71f61df3cau, 0xde2d96d4c4ac3c60u, 0x7daf52b988c9eb31u},
{0x096ef7f762646337u, 0x727dd6cad2f0b921u, 0x39cfe0bdcc7f85e0u},
{0x7cfd99040d6fd4c6u, 0x4c5b9d1807731cd9u, 0xd109843e3ad69daeu},
{0x64198ce7a8f8bde4u, 0xc0702b84bffc3861u, 0x7de35b17e33e63efu},
{0x9efd6c4b8fe8a3a5u, 0xaec251eb26454146u, 0x34a77251085d20b9u},
{0xc7ab286f865ed2c0u, 0x02c3c244d908eebdu, 0x8fd51d4826219b34u},
