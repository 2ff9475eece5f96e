// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x337c12b78f476249u, 0xb47528bc38de8823u, 0x8c8ea94d7d72a212u},
{0xb94e6a76ecd3c677u, 0x3aab017596061bf2u, 0x0a9bc908b24d0c88u},
{0xb6f20f091910db67u, 0x240afb3936704ee3u, 0x60ecf4e0f5e5738bu},
{0x2a7aa58fe349509au, 0xf322b710d64d8653u, 0xb8b5b43b13f354bcu},
{0x041bbec2e612652eu, 0xaec251eb26454146u, 0x4e72a43eb60516dcu},
{0x91854e847c0b8c55u, 0x02c3c244d908eebdu, 0xe2a74d91ee31d744u},
