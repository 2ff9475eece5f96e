// States, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0xdde8fab91ed62d66u, 0xb01c1289127ed45bu, 0xfbce4f75ed013e67u},
{0x0b840963bc01cc62u, 0x6e9e81aa5256cb8du, 0xbf1309d5fb962fe7u},
{0x8a9f0c4e8b9e3595u, 0xe7a8f6be72ac1162u, 0xb74cb682d91ab5a7u},
{0x7977fb228cb15f09u, 0x529f81a9bee7d26fu, 0x1ac84a2cc8eab290u},
{0xb4ffbcb62744091fu, 0x7511d3639a34a7a2u, 0x78ee692098096c5bu},
{0x3b3cc2f25a0451cau, 0x3237290fad57bbaeu, 0x565871ad511209ffu},
{0x45a4733d01e22b1au, 0x11ac6f5237b6b865u, 0x3e3840177f76035au},
{0xb4bf855e4da70cb5u, 0xaf7194bdea8a019fu, 0x239d380af93acbdbu},
