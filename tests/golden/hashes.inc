// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x20000a395c5bd85bu, 0xb01c1289127ed45bu, 0xfbce4f75ed013e67u},
{0xcd212f47e6e7fb3bu, 0x6e9e81aa5256cb8du, 0xbf1309d5fb962fe7u},
{0xc602edb85bbf7b5eu, 0xe7a8f6be72ac1162u, 0xb74cb682d91ab5a7u},
{0xbc4c596b88cb3267u, 0x529f81a9bee7d26fu, 0x1ac84a2cc8eab290u},
{0x4b45e93a7a3aeac0u, 0xf65b0377fc2fb2d1u, 0x9b1838489521dff8u},
{0x1bcd43cb82884695u, 0x00dd8996701c7e99u, 0x9ceb8ffd25912568u},
