// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0xa886235293b40399u, 0x6d0e7e8115bd3eeau, 0xe17e81f0927be334u},
{0xc1e1565608e6b0e4u, 0x0b2f6b058c757f0du, 0x109788a4e750cdbfu},
{0xb74fa4f07d12b0ccu, 0x29e3be275d8c9c5eu, 0xfe29f4b3a910c605u},
{0xf82588aec19a5164u, 0x954f02d525a123f9u, 0x268b36696808a0a2u},
{0x28dff35226f0e9f7u, 0x3a2d6050342b45cdu, 0xfc15eaedaa4a1472u},
{0xd4bcf699339470e6u, 0x749d39df3388dbf8u, 0x97577c1bdfe995beu},
