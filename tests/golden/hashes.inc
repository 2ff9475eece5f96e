// State, events and snapshot for each leg of golden.c. Written by tests/golden/record.
{0x4b7b3dbc95cfe30eu, 0x59f9fc56d4ed51f0u, 0x456521056cd036a3u},
{0x16e0c4da590879edu, 0xea76d22fb30c4184u, 0x70622d43a45c2b61u},
{0x97180cb845c428f6u, 0x3491693df5b55151u, 0xbe6589548ef11aa6u},
{0x60334e758ed00cefu, 0xa24d1a4486730f32u, 0x84c419c76cf8fc06u},
{0x584acb7e8d3e83d2u, 0x3f13712e9b7ec762u, 0x29cd7895134d5af1u},
{0x9bde8ae1278ca8c1u, 0x3913a7c97261b702u, 0xd9188d4bcba3d5edu},
