// Says why the world refused a shot, and finds the line that is most likely to blame.
import type { Mistake, Outline } from "./protocol";
import { type Entry, entries } from "./syntax";

/** The first number in an entry's value, or the product of a list of them. */
function size({ value }: Entry): number {
    const numbers = (value.match(/(?<![\w&*])[\d.]+(e[-+]?\d+)?/g) ?? []).map(Number);
    return /^\s*\[/.test(value) ? numbers.reduce((a, b) => a * b, 1) : (numbers[0] ?? 0);
}

export function refusalMistake(outline: Outline, text: string): Mistake {
    const { largestPattern, maxBullets } = outline;
    const all = entries(text).sort((a, b) => size(b) - size(a));
    const inPattern = all.filter(
        ({ path }) => path[0] === "patterns" && path[1] === largestPattern.name,
    );
    const count = inPattern.find(({ path }) => /^(count|cells)$/.test(String(path.at(-1))));
    const fastest = all.findLast((entry) => entry.path.at(-1) === "every" && size(entry) > 0);
    const children = all.find(({ path }) => path[0] === "bullets" && path[2] === "children");
    const isOneVolley = largestPattern.bullets > maxBullets;
    const blamed = isOneVolley
        ? (count ?? inPattern.find(({ path }) => path.length === 2))
        : (children ?? fastest ?? count);

    const limit = `the page's limit of ${maxBullets.toLocaleString("en")} bullets`;
    let message = `some shots are not fired: ${outline.refusal}`;
    if (isOneVolley) {
        const bullets = largestPattern.bullets.toLocaleString("en");
        message = `'${largestPattern.name}' fires ${bullets} at once, which is over ${limit}`;
    } else if (outline.isLimited) {
        message = `the scene outgrows ${limit}, so some shots are not fired`;
    }
    const lines = text.slice(0, blamed?.from ?? 0).split("\n");
    return { line: lines.length, column: [...(lines.at(-1) ?? "")].length + 1, message };
}
