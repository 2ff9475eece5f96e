// What build.js gives the page.

/** Names and texts of the attack files in examples/attacks. */
declare const GALLERY: [string, string][];
/** Paths and texts of the meshes that they name. */
declare const ASSETS: [string, string][];
