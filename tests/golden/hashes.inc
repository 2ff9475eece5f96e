// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x132b9efa61e4160fu, 0x84a726e755d98addu, 0x0b7cb590aff058a5u},
{0x3e0ea372d81b1883u, 0x8850a83e4ce83fb4u, 0x63339c284fab8634u},
{0x0d4ac3b1d53e30e0u, 0x40eca59056c837e8u, 0x7dc0b0e81c7042e8u},
{0xb82f0d3376e6db0eu, 0xf015abfca8cb5d8du, 0x4b2a605d0e590bbfu},
{0x0fd6a44fcc50ecacu, 0x3f13712e9b7ec762u, 0x1079a168722ab9f0u},
{0x9397d10983037cb3u, 0x3913a7c97261b702u, 0x7dc36dda13dbafceu},
