// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0xc008e362d6cdbb53u, 0xee7568c938fe17d6u, 0x72b04f71cac39b88u},
{0x366c701150b0c655u, 0xc57239033bbcfd85u, 0x03f3659efeb7888fu},
{0x83fee8b79fde8c31u, 0x9db55a96ec73b7eeu, 0xc4761f40c3c29cabu},
{0xee2a4985789a0378u, 0xfbb6d2faa63d137au, 0x2f8576fb2966fbc9u},
{0x28dff35226f0e9f7u, 0x3a2d6050342b45cdu, 0xfc15eaedaa4a1472u},
{0xd4bcf699339470e6u, 0x749d39df3388dbf8u, 0x97577c1bdfe995beu},
