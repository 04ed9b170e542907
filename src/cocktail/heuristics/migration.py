"""From a model of an earlier format to today's."""

import tomllib
from pathlib import Path
from typing import Any

_BUILT_IN = Path(__file__).parent.parent / "data" / "models" / "version-1.toml"
_THRESHOLDS = {"HeOrShe": "he-she", "EarlyItOrThey": "he-she", "ItOrThey": "it-they"}


def from_version_1(content: dict[str, Any]) -> dict[str, Any]:
    """Its own rules keep their places. Its counts were made with the `small` network."""
    own, thresholds = content.get("heuristics", []), content.get("thresholds", {})
    if not isinstance(own, list | tuple) or not isinstance(thresholds, dict):
        return content | {"version": 2}  # for validation to name the fault
    taken = [rule.get("name") for rule in own if isinstance(rule, dict)]
    added = []
    for rule in tomllib.loads(_BUILT_IN.read_text(encoding="utf-8"))["heuristics"]:
        if setting := _THRESHOLDS.get(rule["name"]):
            if setting not in thresholds:
                continue
            rule["value"] = thresholds[setting]
        while rule["name"] in taken:
            rule["name"] += "+"
        added.append(rule)
    return content | {
        "version": 2,
        "thresholds": {k: v for k, v in thresholds.items() if k not in _THRESHOLDS.values()},
        "heuristics": [*own, *added],
        "evidence": {"small": content["evidence"]} if content.get("evidence") else {},
    }
