import re
from pathlib import Path

from jinja2 import Environment

import webui
from casefile.scores import WAITING
from casefile.verdicts import Verdict
from records.frames import Reason, Status
from webui.language import catalogue
from webui.pipeline import Obstacle


def test_korean_has_every_message_and_no_other():
    environment = Environment(extensions=["jinja2.ext.i18n"])
    messages = {*Status, *Reason, *Verdict, *Obstacle, WAITING, "all"}
    for template in (Path(webui.__file__).parent / "templates").iterdir():
        for _, _, found in environment.extract_translations(template.read_text(encoding="utf-8")):
            messages.add(found if isinstance(found, str) else found[0])
    assert set(catalogue("ko")) == messages


def test_translations_keep_their_placeholders():
    for english, korean in catalogue("ko").items():
        assert sorted(re.findall(r"%\(\w+\)s", english)) == sorted(re.findall(r"%\(\w+\)s", korean))
