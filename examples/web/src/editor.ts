// The text editor, which marks a mistake on its line.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Mistake } from "./player";

const colors = HighlightStyle.define([
    { tag: tags.definition(tags.propertyName), color: "#8fb8ff" },
    { tag: tags.string, color: "#ff8fb3" },
    { tag: tags.content, color: "#ffe2a0" },
    { tag: tags.labelName, color: "#5cffc1" },
    { tag: tags.comment, color: "#7f89ad", fontStyle: "italic" },
    { tag: tags.punctuation, color: "#7f89ad" },
]);

const theme = EditorView.theme(
    {
        "&": { height: "100%" },
        "&.cm-focused": { outline: "none" },
        ".cm-scroller": { font: "12.5px/1.65 var(--mono)" },
        ".cm-content": { padding: "12px 0" },
        // What wraps must not look like a key.
        ".cm-line": { paddingLeft: "calc(12ch + 6px)", textIndent: "-12ch" },
        ".cm-gutters": { background: "var(--panel)", color: "#525b80", border: "none" },
        ".cm-activeLine": { background: "#ffffff08" },
        ".cm-lintRange-error": { backgroundColor: "#ff4f6b30" },
        ".cm-line:has(.cm-lintRange-error, .cm-lintPoint)": { background: "#ff4f6b20" },
    },
    { dark: true },
);

export class Editor {
    private readonly view: EditorView;

    /** `onEdit` hears of the user's changes, and not of `replace`. */
    constructor(parent: HTMLElement, onEdit: () => void) {
        this.view = new EditorView({
            parent,
            extensions: [
                lintGutter(),
                lineNumbers(),
                highlightActiveLine(),
                bracketMatching(),
                history(),
                keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
                yaml(),
                syntaxHighlighting(colors),
                theme,
                EditorView.lineWrapping,
                EditorView.contentAttributes.of({ "aria-label": "Attack file" }),
                EditorView.updateListener.of(({ transactions }) => {
                    if (
                        transactions.some((t) => t.docChanged && !t.annotation(Transaction.remote))
                    ) {
                        onEdit();
                    }
                }),
            ],
        });
    }

    get text(): string {
        return this.view.state.doc.toString();
    }

    replace(text: string): void {
        this.view.dispatch({
            changes: { from: 0, to: this.view.state.doc.length, insert: text },
            selection: { anchor: 0 },
            scrollIntoView: true,
            annotations: Transaction.remote.of(true),
        });
    }

    mark(mistake: Mistake | null): void {
        const marks = mistake ? [{ ...this.place(mistake), message: mistake.message }] : [];
        const diagnostics = marks.map((mark) => ({ ...mark, severity: "error" as const }));
        this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
    }

    goTo(mistake: Mistake): void {
        this.view.dispatch({
            selection: { anchor: this.place(mistake).from },
            scrollIntoView: true,
        });
        this.view.focus();
    }

    /** The word at a mistake. The editor counts in UTF-16, and the library in characters. */
    private place(mistake: Mistake): { from: number; to: number } {
        const { doc } = this.view.state;
        const line = doc.line(Math.min(Math.max(mistake.line, 1), doc.lines));
        const start = [...line.text].slice(0, mistake.column - 1).join("").length;
        const word = /^.?[^\s,:[\]{}]*/u.exec(line.text.slice(start))?.[0] ?? "";
        return { from: line.from + start, to: line.from + start + word.length };
    }
}
