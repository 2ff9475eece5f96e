// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x448c2e285a0c2e8eu, 0x0643399505e4f501u, 0x5077bc5e7a3f0a8cu},
{0xcfbe96ce4f037dc4u, 0x0ba609d36efdd9f9u, 0xa480f839fb896006u},
{0xd9744b777254add1u, 0x26fed2e15537079cu, 0x800f26f0232e273du},
{0xba40d6031eac9196u, 0xfd95b4f7dc46a90bu, 0x86f382a87ee62299u},
{0x738c1b94fcd98913u, 0x3f13712e9b7ec762u, 0x294db1cd410baf98u},
{0xcb36121c9f6e339du, 0x3913a7c97261b702u, 0x80dfb7c2929c1f2eu},
