// Bundles the page, with the gallery and the manual, into a folder of static files.
// Usage: node build.js WASM-FILE FOLDER
import { copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildManual } from "./manual.js";

const here = fileURLToPath(new URL(".", import.meta.url));
const attacks = join(here, "..", "attacks");
const [wasm, site] = process.argv.slice(2);

/**
 * The texts of the gallery's files whose paths match, by their paths.
 * @param {RegExp} pattern
 * @returns {[string, string][]}
 */
function read(pattern) {
    return readdirSync(attacks, { recursive: true, encoding: "utf8" })
        .filter((path) => pattern.test(path))
        .sort()
        .map((path) => [path.replaceAll("\\", "/"), readFileSync(join(attacks, path), "utf8")]);
}

mkdirSync(site, { recursive: true });
copyFileSync(wasm, join(site, "playground.wasm"));
copyFileSync(join(here, "index.html"), join(site, "index.html"));
buildManual(join(here, "..", "..", "docs"), join(site, "docs"));
await build({
    entryPoints: ["src/main.ts", "src/worker.ts", "src/painter.ts", "style.css", "manual.css"].map(
        (path) => join(here, path),
    ),
    entryNames: "[name]",
    outdir: site,
    bundle: true,
    minify: true,
    format: "esm",
    define: {
        GALLERY: JSON.stringify(
            read(/\.(yaml|xml)$/).map(([path, text]) => [parse(path).name, text]),
        ),
        ASSETS: JSON.stringify(read(/\.(obj|xml)$/)),
    },
});
