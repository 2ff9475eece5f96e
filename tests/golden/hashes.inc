// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x871788dc288d811fu, 0xcce0de56ec01a5ddu, 0x5f22b52fee43e2dcu},
{0x507a0e69247f456cu, 0x6683c079acf9db31u, 0xf9808a4815cc179au},
{0xcf0316eb7df80e5fu, 0x7549d43359fc8694u, 0x8432591f3b414085u},
{0x11f95f567f752f87u, 0x99fc2b5ad830a5b3u, 0xb1e1cdf21afefe01u},
{0x4dc72843c398b469u, 0x3f13712e9b7ec762u, 0x60e4b769275af0f8u},
{0xdb9f02e395b0b04fu, 0x3913a7c97261b702u, 0x1af8489d000e8f77u},
