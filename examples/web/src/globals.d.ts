// What build.js gives the page.

/** Names and texts of the attack files in examples/attacks. */
declare const GALLERY: [string, string][];
/** Paths and texts of the meshes and BulletML that a file may name. */
declare const ASSETS: [string, string][];
