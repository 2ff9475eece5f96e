// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x4cb3627f822f5d37u, 0x32b9ce341202a316u, 0x16fb3b9571aba438u},
{0x86788a2adc813b88u, 0x95b45de0d386f7bbu, 0xa351f43bbb66da3bu},
{0x900f3ed6661a67dau, 0x2d501a56ab464004u, 0x71bfdb49466219a8u},
{0xdd13f1c82dd61b56u, 0x90979f3a2e8fc1b0u, 0x4c978ae5fb1174a6u},
{0x19d009b62eafb77bu, 0x3a2d6050342b45cdu, 0x2a6197f5d52e8532u},
{0xeb65a2b2edc26fccu, 0x749d39df3388dbf8u, 0x281e74cd049b5c99u},
