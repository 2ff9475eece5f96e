// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x36b7590d4b219e37u, 0xdf80beab5fca1309u, 0x1e0732e21f4a8b95u},
{0x1a5033d2b0bcb39du, 0xa9b6564576d4e361u, 0x8f1fd6d06752fad2u},
{0xc08c5710bfb01214u, 0xc0d1243e336a240eu, 0xc3267d34d95fcf91u},
{0x41bdd9dc4f162945u, 0x607502b0c3add3b2u, 0x3724e5d9319ae9eeu},
{0x269c374d11b46effu, 0xaec251eb26454146u, 0x4e72a43eb60516dcu},
{0x9e20beaf6fa33089u, 0x02c3c244d908eebdu, 0xe2a74d91ee31d744u},
