// The text editor, which marks mistakes on their lines.
import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { xml } from "@codemirror/lang-xml";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import {
    EditorView,
    highlightActiveLine,
    keymap,
    lineNumbers,
    type ViewUpdate,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { isBulletml, type Mistake } from "./protocol";
import { complete, hoverHelp } from "./schema";

const colors = HighlightStyle.define([
    { tag: [tags.definition(tags.propertyName), tags.tagName], color: "#8fb8ff" },
    { tag: tags.string, color: "#ff8fb3" },
    { tag: tags.content, color: "#ffe2a0" },
    { tag: [tags.labelName, tags.attributeName], color: "#5cffc1" },
    { tag: tags.comment, color: "#7f89ad", fontStyle: "italic" },
    { tag: tags.punctuation, color: "#7f89ad" },
]);

const theme = EditorView.theme(
    {
        "&": { height: "100%" },
        "&.cm-focused": { outline: "none" },
        ".cm-scroller": { font: "12.5px/1.65 var(--mono)" },
        ".cm-content": { padding: "12px 0" },
        // The rest of a wrapped line is indented, so that it does not look like a key.
        ".cm-line": { paddingLeft: "calc(12ch + 6px)", textIndent: "-12ch" },
        ".cm-gutters": { background: "var(--panel)", color: "#525b80", border: "none" },
        ".cm-activeLine": { background: "#ffffff08" },
        ".cm-tooltip": { background: "#171c36", border: "1px solid #39426e", borderRadius: "6px" },
        ".help": { maxWidth: "40ch", padding: "4px 8px" },
        ".cm-lintRange-error": { backgroundColor: "#ff4f6b30" },
        ".cm-line:has(.cm-lintRange-error, .cm-lintPoint)": { background: "#ff4f6b20" },
    },
    { dark: true },
);

const language = new Compartment();
const YAML: Extension = [yaml(), autocompletion({ override: [complete], icons: false }), hoverHelp];
const XML: Extension = xml();

const languageOf = (text: string): Extension => (isBulletml(text) ? XML : YAML);

export class Editor {
    private readonly view: EditorView;

    /** `onEdit` hears of the user's changes, and whether one replaced most of the text. */
    constructor(
        parent: HTMLElement,
        private readonly onEdit: (isNewFile: boolean) => void,
    ) {
        this.view = new EditorView({ parent });
        this.load("");
    }

    get text(): string {
        return this.view.state.doc.toString();
    }

    /** Shows another file. Undo cannot go back past this. */
    load(text: string): void {
        const extensions = [
            lintGutter(),
            lineNumbers(),
            highlightActiveLine(),
            bracketMatching(),
            history(),
            keymap.of([
                ...defaultKeymap,
                ...historyKeymap,
                { key: "Tab", run: acceptCompletion },
                indentWithTab,
            ]),
            language.of(languageOf(text)),
            EditorState.transactionExtender.of(({ startState, newDoc }) => {
                const wanted = languageOf(newDoc.sliceString(0, 1000));
                const isSame = wanted === language.get(startState);
                return isSame ? null : { effects: language.reconfigure(wanted) };
            }),
            syntaxHighlighting(colors),
            theme,
            EditorView.lineWrapping,
            EditorView.contentAttributes.of({
                "aria-label": "Attack file",
                "aria-describedby": "editor-keys",
            }),
            EditorView.updateListener.of((update) => this.updated(update)),
        ];
        this.view.setState(EditorState.create({ doc: text, extensions }));
        this.view.scrollDOM.scrollTop = 0;
    }

    mark(errors: Mistake[], warnings: Mistake[]): void {
        const diagnostics = [...errors, ...warnings].map((mistake, i) => ({
            ...this.place(mistake),
            message: mistake.message,
            severity: i < errors.length ? ("error" as const) : ("warning" as const),
        }));
        this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
    }

    goTo(mistake: Mistake): void {
        this.view.dispatch({
            selection: { anchor: this.place(mistake).from },
            scrollIntoView: true,
        });
        this.view.focus();
    }

    private updated({ docChanged, changes, startState }: ViewUpdate): void {
        let removed = 0;
        changes.iterChangedRanges((from, to) => {
            removed += to - from;
        });
        if (docChanged) {
            this.onEdit(removed > 0.8 * startState.doc.length);
        }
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
