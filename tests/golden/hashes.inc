// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x182bca694ac80e7eu, 0x53eabc27b4d50e25u, 0x44a6adf2f0ddbe5bu},
{0xc6b47147b0465d96u, 0xe36df272ac10767du, 0x8e8e420018d01aedu},
{0xfc28c038fd029c05u, 0xd4214066db96a46au, 0xd9045b93a11a949bu},
{0x1b2ca7d2030dbcb6u, 0x4bda3edda30edbf8u, 0x3b86533fe2e479f6u},
{0x652d202999686a7du, 0x3f13712e9b7ec762u, 0xc0cd8ad105c03752u},
{0x8a942360a4091104u, 0x3913a7c97261b702u, 0x7ce212688e8175d4u},
