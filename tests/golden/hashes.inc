// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x6560060de5d2d10bu, 0xcce0de56ec01a5ddu, 0x8d403fbe1dede6dcu},
{0x391f405d47f96363u, 0x6683c079acf9db31u, 0xf43118ea03c1c0b8u},
{0x764fbca453e9f681u, 0x7549d43359fc8694u, 0x626b1830f1f9ce37u},
{0xa2d2d6a667f4c40du, 0x99fc2b5ad830a5b3u, 0x52797620b7174a34u},
{0x652d202999686a7du, 0x3f13712e9b7ec762u, 0xc0cd8ad105c03752u},
{0x8a942360a4091104u, 0x3913a7c97261b702u, 0x7ce212688e8175d4u},
