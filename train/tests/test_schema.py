"""What the program prints against docs/schema.json, which must name every field."""

import json

import jsonschema
import pytest

from train import bridge

GAME = bridge.ROOT / "tests" / "game.kif"
PROBLEM = "3sks3/9/4S4/9/9/B8/9/9/9 b S 1"


def closed(schema):
    """Readers must allow new fields; this test must not."""
    if isinstance(schema, list):
        return [closed(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    closing = {"additionalProperties": False} if "required" in schema else {}
    return {key: closed(part) for key, part in schema.items()} | closing


def validate(name, document):
    schema = closed(json.loads((bridge.ROOT / "docs" / "schema.json").read_text()))
    jsonschema.validate(document, schema | {"$ref": f"#/$defs/{name}"})


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("answer", ["explain", GAME, "--ply=3", "--nodes=200", "--move=1c1d"]),
        (
            "answer",
            ["explain", "8k/6+P2/8P/9/9/9/9/9/K8 w G 1", "--nodes=50", "--saliency=gradient"],
        ),
        ("review", ["review", GAME, "--nodes=30", "--player=花子"]),
        ("coach", ["coach", GAME, "--nodes=10", "--drills=1"]),
        ("tsume_solve", ["tsume", "solve", PROBLEM]),
        ("tsume_check", ["tsume", "check", PROBLEM]),
        ("tsume_score", ["tsume", "score", PROBLEM]),
        ("skill_estimate", ["skill", "estimate", GAME]),
        ("tsume_batch", ["tsume", "score", bridge.ROOT / "tests" / "problems.sfen"]),
        ("bench", ["bench", "--nodes=20"]),
        ("doctor", ["doctor"]),
        ("model_list", ["model", "list"]),
    ],
)
def test_documents(name, arguments, kansosen, tmp_path):
    out = [f"--out={tmp_path}"] * (name in ("review", "coach"))
    done = kansosen(*arguments, "--json", *out, KANSOSEN_DATA=tmp_path)
    assert done.returncode == 0, done.stderr
    validate(name, json.loads(done.stdout))


def test_info_lines(kansosen):
    options = {"Saliency": "sarfa", "CommentTree": "true", "MateStats": "true"}
    lines = [f"setoption name {name} value {value}" for name, value in options.items()]
    # The end of input stops the analysis, which then explains what it has.
    done = kansosen(text="\n".join([*lines, "position startpos", "go infinite"]))
    said = [line.removeprefix("info string ") for line in done.stdout.splitlines()]
    documents = [json.loads(line) for line in said if line.startswith("{")]
    assert {document["type"] for document in documents} >= {"tree", "mate_stats"}
    for document in documents:
        validate(document.pop("type"), document)
