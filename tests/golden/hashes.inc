// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x3c531d20461b8597u, 0x063ba9d8d233b01bu, 0x9b7981b27f11f742u},
{0xb92dae4d511e0716u, 0xe4b8beb5c745feadu, 0x6b04c93ac69fdb59u},
{0xbf82dd10a2df6418u, 0x42a5f7cd9c572662u, 0x8399b8b89c19ffb7u},
{0x36ae59b442151f3cu, 0x8992502d829b732fu, 0xb799011110f19dafu},
{0x4b45e93a7a3aeac0u, 0xf65b0377fc2fb2d1u, 0x68441b5068a348a4u},
{0x1bcd43cb82884695u, 0x00dd8996701c7e99u, 0x4e740c9d90542ec7u},
