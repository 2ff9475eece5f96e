// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x7baaf62ffabf6ad0u, 0xdcaa36abab4ec533u, 0x3d36534667795f02u},
{0xee1bdda0f76732beu, 0xce61d6bedec94e47u, 0xb795520c86134e37u},
{0xf73121cee4169c8du, 0xe9270ef8b9a5eca9u, 0xb702cd9dbf53139eu},
{0x4c465a8a88564eaeu, 0x5a0ec2809037b045u, 0xbd2fdca1bf8173bbu},
{0x28dff35226f0e9f7u, 0x3a2d6050342b45cdu, 0xb230ae8513cbe8c7u},
{0xd4bcf699339470e6u, 0x749d39df3388dbf8u, 0x54e55f9fb59a200cu},
