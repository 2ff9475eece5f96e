// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x3c531d20461b8597u, 0xb01c1289127ed45bu, 0x84b8fbe189ddea1eu},
{0xb92dae4d511e0716u, 0x6e9e81aa5256cb8du, 0x207392b0291bc4adu},
{0xbf82dd10a2df6418u, 0xe7a8f6be72ac1162u, 0x87cece567a6fa296u},
{0x36ae59b442151f3cu, 0x529f81a9bee7d26fu, 0xf064c3cd301f926au},
{0x45d92e3b8e6e7f30u, 0x32ce6be4fde99732u, 0x69f234994cc79003u},
{0x1b9acb01e00f339cu, 0xfdd59e69ec7ca618u, 0x0da80faa7af99500u},
