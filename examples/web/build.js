// Bundles the page, with the gallery from examples/attacks, into a folder of static files.
// Usage: node build.js WASM-FILE FOLDER
import { copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const attacks = join(here, "..", "attacks");
const [wasm, site] = process.argv.slice(2);

/**
 * The texts of the gallery's files that end in `suffix`, by their paths.
 * @param {string} suffix
 * @returns {[string, string][]}
 */
function read(suffix) {
    return readdirSync(attacks, { recursive: true, encoding: "utf8" })
        .filter((path) => path.endsWith(suffix))
        .sort()
        .map((path) => [path.replaceAll("\\", "/"), readFileSync(join(attacks, path), "utf8")]);
}

mkdirSync(site, { recursive: true });
copyFileSync(wasm, join(site, "playground.wasm"));
copyFileSync(join(here, "index.html"), join(site, "index.html"));
await build({
    entryPoints: [join(here, "src", "main.ts"), join(here, "style.css")],
    entryNames: "[name]",
    outdir: site,
    bundle: true,
    minify: true,
    format: "esm",
    define: {
        GALLERY: JSON.stringify(
            read(".yaml").map(([path, text]) => [basename(path, ".yaml"), text]),
        ),
        ASSETS: JSON.stringify(read(".obj")),
    },
});
