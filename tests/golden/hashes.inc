// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x0502fb5d4ef2b2e6u, 0x78a6f431fc161f45u, 0xb6d9486cbd426cc6u},
{0xdf3be593b6757bd7u, 0x96ae6ef082b232b6u, 0x42d55bf4ae7cde27u},
{0x40a59fe99aaece45u, 0x2e57325eaf65b254u, 0xba480180a25d5a31u},
{0x669ab8af5735ad78u, 0x7df1fdb3f6b3e238u, 0x13b3416dab6e350cu},
{0x269c374d11b46effu, 0xaec251eb26454146u, 0x4e72a43eb60516dcu},
{0x9e20beaf6fa33089u, 0x02c3c244d908eebdu, 0xe2a74d91ee31d744u},
