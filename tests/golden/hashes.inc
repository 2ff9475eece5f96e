// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x871788dc288d811fu, 0xcce0de56ec01a5ddu, 0x85f73b89ea191127u},
{0x507a0e69247f456cu, 0x6683c079acf9db31u, 0xa287289dfda6725eu},
{0xcf0316eb7df80e5fu, 0x7549d43359fc8694u, 0xad92483186fa1043u},
{0x11f95f567f752f87u, 0x99fc2b5ad830a5b3u, 0x27904ec264e0533fu},
{0x4dc72843c398b469u, 0x3f13712e9b7ec762u, 0x159a6442aba3018cu},
{0xdb9f02e395b0b04fu, 0x3913a7c97261b702u, 0xe24eb3fbf8181c51u},
