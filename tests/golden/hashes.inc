// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x31f47831a4f4c58bu, 0x32b9ce341202a316u, 0xcab93050d6751182u},
{0x86aa9af8bb270161u, 0x95b45de0d386f7bbu, 0x6b520b7b1f2eec41u},
{0x674950cc0b179061u, 0x2d501a56ab464004u, 0xba791ab8060dd4c3u},
{0x9c6aeef28deb1c75u, 0x90979f3a2e8fc1b0u, 0x0649df0ec509aaebu},
{0x28dff35226f0e9f7u, 0x3a2d6050342b45cdu, 0xb230ae8513cbe8c7u},
{0xd4bcf699339470e6u, 0x749d39df3388dbf8u, 0x54e55f9fb59a200cu},
