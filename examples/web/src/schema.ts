// Completion and hover help, from the JSON schema of attack files.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import root from "../../../docs/attack.schema.json";
import { create } from "./dom";
import { entries, type Path, pathAt } from "./syntax";

interface Schema {
    $ref?: string;
    allOf?: Schema[];
    anyOf?: Schema[];
    oneOf?: Schema[];
    properties?: Record<string, Schema>;
    additionalProperties?: Schema | boolean;
    items?: Schema;
    enum?: unknown[];
    const?: unknown;
    type?: string | string[];
    description?: string;
}

/** The sections that define what a key names. */
const SECTIONS = new Map([
    ["bullet", "bullets"],
    ["bullets", "bullets"],
    ["become", "bullets"],
    ["pattern", "patterns"],
    ["fire", "patterns"],
    ["bulletml", "bulletml"],
    ["emitter", "emitters"],
    ["beam", "beams"],
    ["parameter", "parameters"],
]);

/** The keys that name one of the scene's targets. */
const TARGET_KEYS = new Set(["target", "attach", "shooter"]);

/** A schema, and all that it refers to or offers as a choice. */
function expand(schema: Schema): Schema[] {
    const definitions = root.definitions as Record<string, Schema>;
    const referred = schema.$ref ? [definitions[schema.$ref.replace("#/definitions/", "")]] : [];
    const parts = [referred, schema.allOf, schema.anyOf, schema.oneOf].flatMap(
        (list) => list ?? [],
    );
    return [schema, ...parts.flatMap(expand)];
}

function child(
    { properties = {}, additionalProperties, items }: Schema,
    key: string | null,
): Schema[] {
    const named = key !== null && Object.hasOwn(properties, key) && properties[key];
    const found = key === null ? items : named || additionalProperties;
    return typeof found === "object" ? expand(found) : [];
}

function schemasAt(path: Path): Schema[] {
    return path.reduce(
        (schemas, key) => schemas.flatMap((schema) => child(schema, key)),
        expand(root as Schema),
    );
}

function choices(schemas: Schema[]): string[] {
    const values = schemas.flatMap(
        (schema) =>
            schema.enum ?? (schema.type === "boolean" ? [true, false] : (schema.const ?? [])),
    );
    return [...new Set(values.map(String))];
}

/** What a key means, or else the words or the kind of value that it takes. */
function help(path: Path): string {
    const schemas = schemasAt(path);
    const words = choices(schemas);
    const description = schemas.find((schema) => schema.description)?.description;
    const isOnlyWords = schemas.some((schema) => schema.enum) && schemas.length === 1;
    const type = [schemas.find((schema) => schema.type)?.type ?? []].flat()[0];
    const kind = isOnlyWords
        ? `One of: ${words.join(", ")}.`
        : !description && type && `Takes: ${type}.`;
    return [description, kind].filter(Boolean).join(" ");
}

function keyOptions(path: Path, hasColon: boolean): Completion[] {
    const keys = new Set(schemasAt(path).flatMap((schema) => Object.keys(schema.properties ?? {})));
    return [...keys].map((key) => ({
        label: key,
        apply: hasColon ? key : `${key}: `,
        info: help([...path, key]) || undefined,
    }));
}

/** The names that the text defines for the key at `path` to take. */
function namesFor(path: Path, text: string): string[] {
    const place = path.findLastIndex((key) => key !== null);
    const key = path[place] ?? "";
    // A section, a definition's own name and the scene's `fire` are no such keys.
    if (place < 2) {
        return [];
    }
    if (TARGET_KEYS.has(key)) {
        return entries(text)
            .filter((entry) => entry.path.join() === "scene,targets,,name")
            .map((entry) => entry.value.trim().replace(/^["']|["']$/g, ""));
    }
    return entries(SECTIONS.has(key) ? text : "")
        .filter((entry) => entry.path.length === 2 && entry.path[0] === SECTIONS.get(key))
        .map((entry) => String(entry.path[1]));
}

function valueOptions(path: Path, text: string): Completion[] {
    return [...choices(schemasAt(path)), ...namesFor(path, text)].map((label) => ({ label }));
}

export function complete(context: CompletionContext): CompletionResult | null {
    const word = context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*/u);
    if (!word && !context.explicit) {
        return null;
    }
    const from = word?.from ?? context.pos;
    const before = context.state.sliceDoc(0, from);
    const after = context.state.sliceDoc(context.pos).replace(/^\w*/, "");
    const hasColon = /^ *:/.test(after);
    const isAfterColon = /: +$/.test(before.slice(-80));
    // Half a pair does not parse, so the cursor is given a whole one.
    const text = `${before}x${isAfterColon || hasColon ? "" : ": 0"}${after}`;
    const place = /(^|[\s,[{])$/.test(before.slice(-1)) && pathAt(text, from);
    if (!place) {
        return null;
    }
    const path = place.isKey ? place.path.slice(0, -1) : place.path;
    const options = [
        ...(place.isKey ? keyOptions(path, hasColon) : []),
        ...(place.isKey && path.at(-1) !== null ? [] : valueOptions(path, text)),
    ];
    return { from, options, validFor: /^[\p{L}\p{N}_]*$/u };
}

export const hoverHelp = hoverTooltip((view: EditorView, position: number): Tooltip | null => {
    const word = view.state.wordAt(position);
    const place = word && pathAt(view.state.doc.toString(), word.from);
    const text = place?.isKey && help(place.path);
    if (!word || !text) {
        return null;
    }
    const dom = create("div", { className: "help" }, text);
    return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
});
