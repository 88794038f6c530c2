import ast
import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from jinja2 import Environment

import webui
from webui.app import topics
from webui.language import LOCALE, catalogue, entries, keyed

ROOT = Path(webui.__file__).parent
TOPICS = sorted((LOCALE / "ko").glob("*.po"))


def in_template(text):
    environment = Environment(extensions=["jinja2.ext.i18n", "jinja2.ext.do"])
    for _, function, found in environment.extract_translations(text):
        strings = (found,) if isinstance(found, str) or found is None else found
        yield keyed(strings[1], strings[0]) if function == "pgettext" else strings[0]


def in_python(text):
    for call in ast.walk(ast.parse(text)):
        name = isinstance(call, ast.Call) and getattr(call.func, "id", None)
        if name in ("_", "pgettext"):
            strings = [one.value if isinstance(one, ast.Constant) else None for one in call.args]
            yield strings[-1] and keyed(strings[-1], strings[0] if name == "pgettext" else None)


def in_script(text):
    return map(json.loads, re.findall(r'(?<![\w.])t\(\s*("(?:[^"\\]|\\.)*")', text))


@cache
def used():
    found = {topic.__name__: set(map(str, getattr(topic, "MESSAGES", ()))) for topic in topics()}
    for suffix, extract in {"html": in_template, "py": in_python, "js": in_script}.items():
        for path in ROOT.rglob(f"*.{suffix}"):
            if "vendor" not in path.parts:
                found[str(path.relative_to(ROOT))] = set(extract(path.read_text(encoding="utf-8"))) - {None}
    return found


def test_korean_has_every_message():
    missing = [f"{file}: {text}" for file, texts in used().items() for text in texts - set(catalogue("ko"))]
    assert not missing, "\n".join(sorted(missing))


@pytest.mark.parametrize("topic", TOPICS, ids=lambda path: path.stem)
def test_korean_has_no_other_message(topic):
    unused = set(entries(topic)).difference(*used().values())
    assert not unused, "\n".join(sorted(unused))


def test_a_message_is_translated_once():
    found = Counter(english for topic in TOPICS for english in entries(topic))
    assert not [english for english, count in found.items() if count > 1]


def test_translations_keep_their_placeholders():
    for english, korean in catalogue("ko").items():
        assert set(re.findall(r"%\(\w+\)[sd]", english)) == set(re.findall(r"%\(\w+\)[sd]", korean)), english
