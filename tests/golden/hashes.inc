// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0xa886235293b40399u, 0x3726e330b9e58a7cu, 0xe17e81f0927be334u},
{0xc1e1565608e6b0e4u, 0x62650030f10d7395u, 0x109788a4e750cdbfu},
{0xe51d6081bc0ed93au, 0x6f0246a1fea72b25u, 0x93b8c19abbe55b1eu},
{0x2c2488b56a33d67du, 0x61c023363384b84eu, 0x440d53dd7be8650du},
{0x28dff35226f0e9f7u, 0x3a2d6050342b45cdu, 0xfc15eaedaa4a1472u},
{0xd4bcf699339470e6u, 0x749d39df3388dbf8u, 0x97577c1bdfe995beu},
