// Finds keys in the syntax tree of an attack file.
import { yamlLanguage } from "@codemirror/lang-yaml";
import type { SyntaxNode } from "@lezer/common";

/** Keys from the top of a file down, with null for an item of a list. */
export type Path = (string | null)[];

/** Parsing holds up typing, so nothing here looks at more of a text than this. */
const LONGEST = 100_000;

function keyOf(pair: SyntaxNode, text: string): string {
    const key = pair.getChild("Key");
    return key ? text.slice(key.from, key.to).replace(/^["']|["']$/g, "") : "";
}

/** The path of the pairs and items that hold a node, or that it is. */
function pathOf(node: SyntaxNode, text: string): Path {
    const path: Path = [];
    for (let at: SyntaxNode | null = node; at; at = at.parent) {
        if (at.name === "Pair") {
            path.unshift(keyOf(at, text));
        } else if (at.name === "Item") {
            path.unshift(null);
        }
    }
    return path;
}

/** The path at a position, and whether that lies in its last key and not in a value. */
export function pathAt(text: string, position: number): { path: Path; isKey: boolean } | null {
    if (text.length > LONGEST) {
        return null;
    }
    const node = yamlLanguage.parser.parse(text).resolveInner(position, 1);
    const isKey = node.parent?.name === "Key";
    return node.name === "Comment" ? null : { path: pathOf(node, text), isKey };
}

export interface Entry {
    path: Path;
    /** Where its key starts. */
    from: number;
    value: string;
}

/** Every key of the text, with the start of what follows it. */
export function entries(text: string): Entry[] {
    const found: Entry[] = [];
    yamlLanguage.parser.parse(text.slice(0, LONGEST)).iterate({
        enter({ name, node, from, to }): void {
            if (name === "Pair") {
                const start = node.getChild("Key")?.to ?? from;
                const value = text.slice(start, Math.min(to, start + 80)).replace(/^\s*:/, "");
                found.push({ path: pathOf(node, text), from, value });
            }
        },
    });
    return found;
}
