// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x36b7590d4b219e37u, 0xdf80beab5fca1309u, 0x1e0732e21f4a8b95u},
{0xb657b5f1ea108c9bu, 0x09fafab473a48d46u, 0xf48126bdef54a20eu},
{0x75047e22c779de88u, 0x0b812d8e57279d41u, 0xf73e4fea6ebaca8cu},
{0x7c161114158d401fu, 0xe415ee70a6a8e8f5u, 0x6bb48ecf59173eb7u},
{0x269c374d11b46effu, 0xaec251eb26454146u, 0x4e72a43eb60516dcu},
{0x9e20beaf6fa33089u, 0x02c3c244d908eebdu, 0xe2a74d91ee31d744u},
