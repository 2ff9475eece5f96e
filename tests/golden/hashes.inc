// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x8c7cbdabe8bc2232u, 0xb47528bc38de8823u, 0x8c8ea94d7d72a212u},
{0x565ebb4f808b0fb1u, 0x3aab017596061bf2u, 0x0a9bc908b24d0c88u},
{0xbd4f916bba0c1b8bu, 0x240afb3936704ee3u, 0x60ecf4e0f5e5738bu},
{0x71e731384935f4a0u, 0xf322b710d64d8653u, 0xb8b5b43b13f354bcu},
{0x269c374d11b46effu, 0xaec251eb26454146u, 0x4e72a43eb60516dcu},
{0x9e20beaf6fa33089u, 0x02c3c244d908eebdu, 0xe2a74d91ee31d744u},
