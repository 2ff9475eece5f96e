// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x958c5d7778e6399au, 0x6d0e7e8115bd3eeau, 0xe9f565832855f345u},
{0x794c66e37b74b367u, 0x0b2f6b058c757f0du, 0xd2b5925d2ec2244du},
{0x9e803950e93a453cu, 0x29e3be275d8c9c5eu, 0x5a8efc9116cacbb6u},
{0xe519430e44318667u, 0x954f02d525a123f9u, 0x83f71457f92866e4u},
{0x28dff35226f0e9f7u, 0x3a2d6050342b45cdu, 0xfc15eaedaa4a1472u},
{0xd4bcf699339470e6u, 0x749d39df3388dbf8u, 0x97577c1bdfe995beu},
