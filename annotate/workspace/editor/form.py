"""The form for one part of a study's definition."""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

from django.http import QueryDict
from rest_framework import serializers

from annotate.studies.definition import Definition, definition_of
from annotate.studies.group_sections import ID_PARAMETERS
from annotate.studies.models import Question, Study
from annotate.studies.questions import KINDS
from annotate.studies.sections import Name
from annotate.workspace.editor import parts
from annotate.workspace.editor.containers import Fieldset, Rows
from annotate.workspace.editor.controls import Control, Node

CHANGED_MEANWHILE = (
    "Someone changed this part while you were editing it. Open it in another tab to see how it is "
    "now, or save again to replace their version with yours."
)
_TOML_EXAMPLE = re.compile(r", such as (\[.*?\]|\w+ = \{.*?\})")
_KEY = re.compile(r"`\w+`|(?<![“\w])[^\W_]+_\w+")
_GROUP_NAME = Name(
    label="Name", help_text="Such as expert or volunteer. Renaming a group ends its old links."
)


class PartForm:
    def __init__(self, study: Study, part: parts.Part) -> None:
        self.study, self.part = study, part
        self._settings = Definition().fields
        self._current = definition_of(study)
        self.root = self._fieldset(None, {key: self._settings[key] for key in part.keys}, "", "")
        self.root.fill(_for_editing(self._current))
        own = json.dumps([self._current.get(key) for key in part.keys], sort_keys=True)
        self.version = hashlib.sha256(own.encode()).hexdigest()[:16]
        self.faulty = False

    def submitted(self, post: QueryDict) -> dict[str, Any] | None:
        """The whole definition with this part as it was posted, or None if that has faults."""
        self.root.read(post)
        others = {key: value for key, value in self._current.items() if key not in self.part.keys}
        checking = Definition(data=(definition := others | self.root.value()))
        if not checking.is_valid():
            self._place(checking.errors, self.root, "")
        if post.get("version") != self.version:
            self.root.errors.append(CHANGED_MEANWHILE)
        self.faulty = any(node.errors for node in self.root.everything())
        return None if self.faulty else definition

    def refuse(self, reasons: str) -> None:
        self.root.errors += reasons.splitlines()
        self.faulty = True

    def _place(self, errors: Any, node: Node, within: str) -> None:
        """Show each error by its setting, or else by the nearest thing that holds it."""
        if isinstance(errors, str):
            node.errors.append(within + self._in_words(errors))
            return
        for key, inner in errors.items() if isinstance(errors, Mapping) else enumerate(errors):
            child = None if within or isinstance(inner, str) else node.inner(key)
            elsewhere = child is None and node is self.root and key in self._settings
            self._place(
                inner, child or node, f"{self._settings[str(key)].label}: " if elsewhere else within
            )

    def _in_words(self, message: str) -> str:
        """A message names settings, and gives examples, as a study file has them."""
        controls = (node for node in self.root.everything() if isinstance(node, Control))
        labels = {node.name.rpartition(".")[2]: f"“{node.label}”" for node in controls}
        message = _TOML_EXAMPLE.sub("", message)
        return _KEY.sub(lambda key: labels.get(key[0].strip("`"), key[0]), message)

    def _fieldset(self, setting: Any, inside: Mapping[str, Any], name: str, place: str) -> Fieldset:
        children = {
            key: self._node(each, f"{name}.{key}".lstrip("."), f"{place}.{key}".lstrip("."))
            for key, each in inside.items()
            if not each.write_only
        }
        return Fieldset(name=name, setting=setting, children=children)

    def _node(self, setting: Any, name: str, place: str) -> Node:
        node: Node
        if isinstance(row := getattr(setting, "child", None), serializers.Serializer):
            by_name = isinstance(setting, serializers.DictField)
            inside = ({"name": _GROUP_NAME} if by_name else {}) | dict(row.fields)
            node = Rows(
                name=name,
                setting=setting,
                noun=parts.ROW_NOUNS[place],
                by_name=by_name,
                make_row=lambda row_name: self._fieldset(row, inside, row_name, place),
            )
        elif isinstance(setting, serializers.Serializer):
            node = self._fieldset(setting, setting.fields, name, place)
        elif place in ("training.answers", "gold.answers"):
            known = [each for each in self.study.asked if KINDS[each.kind].has_right_answers]
            node = self._fieldset(setting, {q.name: _answer_to(q) for q in known}, name, place)
        else:
            node = Control(name=name, setting=setting, suggested=parts.SUGGESTED.get(place, ""))
        node.folded, node.when = place in parts.FOLDED, parts.APPLIES_WHEN.get(place)
        node.hidden = not parts.concerns(self.study, place)
        return node


def _answer_to(question: Question) -> serializers.Field:
    if question.kind == "slider":
        return serializers.FloatField(label=question.name)
    if question.kind == "several":
        return serializers.MultipleChoiceField(choices=question.options, label=question.name)
    return serializers.ChoiceField([("", "not set"), *question.options], label=question.name)


def _for_editing(definition: dict[str, Any]) -> dict[str, Any]:
    """A recruiter's usual id parameter is left empty, so that it follows a change of recruiter."""
    groups = {}
    for name, group in definition["groups"].items():
        recruiter = dict(group["recruiter"])
        if recruiter.get("id_parameter") == ID_PARAMETERS.get(recruiter.get("kind", "")):
            recruiter["id_parameter"] = ""
        groups[name] = group | {"recruiter": recruiter}
    return definition | {"groups": groups}
