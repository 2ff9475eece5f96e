// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x3c531d20461b8597u, 0xb01c1289127ed45bu, 0x84b8fbe189ddea1eu},
{0xb92dae4d511e0716u, 0x6e9e81aa5256cb8du, 0x207392b0291bc4adu},
{0xbf82dd10a2df6418u, 0xe7a8f6be72ac1162u, 0x87cece567a6fa296u},
{0x36ae59b442151f3cu, 0x529f81a9bee7d26fu, 0xf064c3cd301f926au},
{0x4b45e93a7a3aeac0u, 0xf65b0377fc2fb2d1u, 0x20d229717d6c6421u},
{0x1bcd43cb82884695u, 0x00dd8996701c7e99u, 0xffe34662512f9ffcu},
