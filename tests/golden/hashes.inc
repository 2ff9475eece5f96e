// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x3eef1af7626583c0u, 0x0643399505e4f501u, 0x64280ad3993d39a8u},
{0x57ea0b94729b0203u, 0x0ba609d36efdd9f9u, 0xbd5636953324677du},
{0xbea070a3656ff013u, 0x26fed2e15537079cu, 0x96bfc875ac8b6b52u},
{0x2023b6b970c5cef6u, 0xfd95b4f7dc46a90bu, 0x10fe4068aeff9f68u},
{0x5210a07efc686948u, 0x3f13712e9b7ec762u, 0xb995289f0c26a484u},
{0xc9278eae6f96c9a6u, 0x3913a7c97261b702u, 0xf9c71f8078da939au},
