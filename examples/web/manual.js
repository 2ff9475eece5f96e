// Turns the manual into pages beside the playground, so that its links need no other server.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Marked } from "marked";

const markdown = new Marked({
    renderer: {
        heading({ tokens, depth, text }) {
            const id = text
                .toLowerCase()
                .replace(/[^\p{L}\p{N} _-]/gu, "")
                .replaceAll(" ", "-");
            return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
        },
        // An attack of the gallery opens in the playground. No other file of the checkout is there.
        link({ href, tokens }) {
            const text = this.parser.parseInline(tokens);
            const attack = /^\.\.\/examples\/attacks\/(\w+)\.\w+$/.exec(href)?.[1];
            const page = href.replace(/^([\w-]+)\.md/, "$1.html");
            const target = attack ? `../#attack=${attack}` : page;
            return attack || !href.startsWith("../") ? `<a href="${target}">${text}</a>` : text;
        },
    },
});

/**
 * @param {string} docs The manual's folder.
 * @param {string} folder Where its pages go, one level below the playground.
 */
export function buildManual(docs, folder) {
    cpSync(docs, folder, { recursive: true, filter: (path) => !path.endsWith(".md") });
    for (const file of readdirSync(docs).filter((name) => name.endsWith(".md"))) {
        const name = basename(file, ".md");
        const head = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>bulletweave: ${name}</title><link rel="icon" href="data:,">
<link rel="stylesheet" href="../manual.css">\n`;
        const body = markdown.parse(readFileSync(join(docs, file), "utf8"), { async: false });
        writeFileSync(join(folder, `${name}.html`), head + body);
    }
}
