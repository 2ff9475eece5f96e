// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0xa886235293b40399u, 0x3726e330b9e58a7cu, 0xe17e81f0927be334u},
{0xc1e1565608e6b0e4u, 0x4a3fb56558711971u, 0x109788a4e750cdbfu},
{0x6b2c5d5efd2bcff6u, 0x616d802edc461d69u, 0x1b030a3fd7e3f713u},
{0x4a9afe7b59bb2deeu, 0x442cd67cac30da96u, 0xd6e72ad87a68bdacu},
{0x28dff35226f0e9f7u, 0x3a2d6050342b45cdu, 0xfc15eaedaa4a1472u},
{0xd4bcf699339470e6u, 0x749d39df3388dbf8u, 0x97577c1bdfe995beu},
