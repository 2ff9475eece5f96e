// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0xfc641fac727d1900u, 0xda615f14ab86c249u, 0x7ab906d4732e40ffu},
{0xdc2ad84b0edb608bu, 0xbca5c4a83c252631u, 0x7d538509948ab21eu},
{0xaa9d28f150e6469cu, 0x99f281ebb8ba5167u, 0x4b67de3ed16e4b49u},
{0x082677035f9b4b6fu, 0xa872e939f7d28b7fu, 0x73017b13dad2e15eu},
{0x4b45e93a7a3aeac0u, 0xf65b0377fc2fb2d1u, 0x344b8ae79b2357eau},
{0x1bcd43cb82884695u, 0x00dd8996701c7e99u, 0xdc3bff3fb8220afeu},
