// A slider and a box for each of the file's parameters.
import { create, element } from "./dom";
import { LARGEST, type Parameter } from "./protocol";

export class Sliders {
    private shown = "";

    constructor(private readonly onChange: (name: string, value: number) => void) {}

    /** Sliders that are there already are left alone, since one may be being dragged. */
    show(parameters: Parameter[], isNewFile: boolean): void {
        const key = JSON.stringify(parameters.map(({ name, usual }) => [name, usual]));
        if (isNewFile || key !== this.shown) {
            element("parameters").replaceChildren(...parameters.map((one) => this.slider(one)));
        }
        this.shown = key;
    }

    private slider({ name, value, low, high }: Parameter): HTMLElement {
        const range = create("input", {
            type: "range",
            min: String(Math.min(low, value)),
            max: String(Math.max(high, value)),
            step: String(10 ** Math.floor(Math.log10(high / 40))),
            value: String(value),
        });
        const box = create("input", { type: "number", step: "any", value: String(value) });
        box.ariaLabel = `Value of ${name}`;
        for (const [changed, other] of [
            [range, box],
            [box, range],
        ]) {
            changed.oninput = () => {
                if (Math.abs(changed.valueAsNumber) <= LARGEST) {
                    other.value = changed.value;
                    this.onChange(name, changed.valueAsNumber);
                }
            };
        }
        return create("span", {}, create("label", {}, name, range), box);
    }
}
