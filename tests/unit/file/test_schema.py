"""Holds the JSON Schema and the manual to the loader. The argument is the program list_keys."""

import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

try:
    import jsonschema  # type: ignore
    import yaml  # type: ignore
except ImportError as missing:
    print(f"skipped: {missing}")
    sys.exit(77)

ROOT = Path(__file__).resolve().parents[3]
SCHEMA = json.loads((ROOT / "docs/attack.schema.json").read_text(encoding="utf-8"))
MAPS = {name: body for name, body in SCHEMA["definitions"].items() if "properties" in body}
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
RULES = [line.split() for line in subprocess.check_output(sys.argv.pop(), text=True).splitlines()]


class Schema(unittest.TestCase):
    def test_it_is_a_valid_schema(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)

    def test_it_has_exactly_the_keys_of_the_loader(self):
        described = {(name, key) for name, body in MAPS.items() for key in body["properties"]}
        self.assertEqual(described, {(name, key) for name, key, *_ in RULES})

    def test_it_requires_the_keys_and_offers_the_words_that_the_loader_does(self):
        for name, key, need, *words in RULES:
            with self.subTest(map=name, key=key):
                is_required = need == "required" or key == "bulletweave"
                self.assertEqual(key in MAPS[name].get("required", []), is_required)
                if words:
                    self.assertEqual(MAPS[name]["properties"][key]["enum"], words)

    def test_the_manual_names_every_key_and_word(self):
        manual = (ROOT / "docs/files.md").read_text(encoding="utf-8")
        named = set(re.findall(r"[\w$]+", " ".join(re.findall(r"`([^`\n]+)`", manual))))
        used = {word for _, key, _, *words in RULES for word in [key, *words]}
        self.assertEqual(used - named, set())

    def test_it_accepts_every_example_frozen_file_and_sample_in_the_docs(self):
        files = [*ROOT.glob("examples/attacks/*.yaml"),
                 *ROOT.glob("tests/unit/file/version1/*.yaml")]
        texts = [path.read_text(encoding="utf-8") for path in files]
        for page in ROOT.glob("docs/*.md"):
            texts += re.findall(r"```yaml\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
        self.assertGreater(len(files), 12)
        for text in texts:
            with self.subTest(text=text[:100]):
                errors = VALIDATOR.iter_errors(yaml.safe_load(text))
                self.assertEqual([error.message for error in errors], [])

    def test_it_accepts_a_list_that_is_left_empty(self):
        for text in ["bullets: {a: {changes: , children: , edges: {wrap: , reflect: }}}",
                     "patterns: {p: {bullet: a, layers: }}",
                     "scene: {targets: [{name: t, sphere: 1, parts: }], fields: , fire: }",
                     "scene: {targets: }"]:
            with self.subTest(text=text):
                self.assertTrue(VALIDATOR.is_valid(yaml.safe_load(f"bulletweave: 1\n{text}")))

    def test_it_refuses_mistakes(self):
        for mistake in ["bulets: {}",
                        "bullets: {a: {radius: -1}}",
                        "bullets: {a: {color: red}}",
                        "bullets: {a: {bounce: {keep: 1}}}",
                        "patterns: {p: {layers: [ring: {}]}}",
                        "patterns: {p: {layers: [ring: {count: 1.5}]}}",
                        "patterns: {p: {layers: [{rotate: {}, scale: {}}]}}",
                        "emitters: {e: {every: {random: 1}}}",
                        "scene: {fire: [position: [1]]}"]:
            with self.subTest(mistake=mistake):
                self.assertFalse(VALIDATOR.is_valid(yaml.safe_load(f"bulletweave: 1\n{mistake}")))


if __name__ == "__main__":
    unittest.main()
