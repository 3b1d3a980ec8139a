"""Both backends against PyTorch on cshogi's planes, for each kind of dlshogi model."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import cshogi
import numpy as np
import onnx
import pytest
import torch
from cshogi import dlshogi
from torch import nn

from train import bridge, restore, validate


def entering_count(board, color):
    zone = [p for s, p in enumerate(board.pieces) if (s % 9 > 5 if color else s % 9 < 3)]
    kinds = [p % 16 for p in zone if p and p // 16 == color and p % 16 != cshogi.KING]
    hand = board.pieces_in_hand[color]
    big = sum(kind % 8 in (cshogi.BISHOP, cshogi.ROOK) for kind in kinds) + sum(hand[5:])
    return len(kinds), len(kinds) + sum(hand) + 4 * big


def cshogi_planes(positions, flags, saturate=True):
    """dlshogi keeps a group's first plane set for spare pieces or points; cshogi sets none."""
    dlshogi.use_nyugyoku_features(True)
    board, rest = (np.zeros((len(positions), count, 9, 9), np.float32) for count in (62, 119))
    for sfen, first, second in zip(positions, board, rest, strict=True):
        dlshogi.make_input_features(position := cshogi.Board(sfen), first, second)
        for start, color in ((57, position.turn), (88, 1 - position.turn)):
            pieces, points = entering_count(position, color)
            if saturate:
                second[start + 1] = max(second[start + 1].max(), pieces > 10)
                second[start + 11] = max(second[start + 11].max(), points > 28 - color)
    return torch.from_numpy(board), torch.from_numpy(rest[:, :flags].copy())


class Swish(nn.Module):
    def forward(self, x):
        return x * torch.sigmoid(x)


class Block(nn.Module):
    def __init__(self, width, activation, kind):
        super().__init__()
        self.kind, self.activation = kind, activation()
        first, second = (nn.Conv2d(width, width, 3, padding=1, bias=False) for _ in range(2))
        norms = [nn.BatchNorm2d(width) for _ in range(2)]
        if kind == "wide":
            self.body = nn.Sequential(norms[0], activation(), first, norms[1], activation(), second)
        else:
            self.body = nn.Sequential(first, norms[0], activation(), second, norms[1])
        layer = nn.Linear if kind == "se-dense" else lambda a, b: nn.Conv2d(a, b, 1)
        narrow = width // 8
        self.gate = nn.Sequential(
            layer(width, narrow), activation(), layer(narrow, width), nn.Sigmoid()
        )

    def forward(self, x):
        y = self.body(x)
        if self.kind == "se":
            y = y * self.gate(y.mean((2, 3), keepdim=True))
        elif self.kind == "se-dense":
            count, width = y.shape[:2]
            pooled = nn.functional.adaptive_avg_pool2d(y, 1).view(count, width)
            y = y * self.gate(pooled).view(count, width, 1, 1)
        return x + y if self.kind == "wide" else self.activation(x + y)


class ResNet(nn.Module):
    def __init__(self, flags, width, activation, kind):
        super().__init__()
        self.wide = nn.Conv2d(62, width, 3, padding=1, bias=False)
        self.point = nn.Conv2d(62, width, 1, bias=False)
        self.hands = nn.Conv2d(flags, width, 1, bias=False)
        blocks = (Block(width, activation, kind) for _ in range(2))
        self.trunk = nn.Sequential(nn.BatchNorm2d(width), activation(), *blocks)
        self.policy = nn.Conv2d(width, 27, 1, bias=False)
        self.bias = nn.Parameter(torch.randn(2187))
        self.value_map = nn.Sequential(
            nn.Conv2d(width, 27, 1, bias=False), nn.BatchNorm2d(27), activation()
        )
        self.value = nn.Sequential(nn.Linear(2187, 40), activation(), nn.Linear(40, 1))

    def forward(self, board, flags):
        x = self.trunk(self.wide(board) + self.point(board) + self.hands(flags))
        value = torch.sigmoid(self.value(self.value_map(x).view(-1, 2187)))
        return self.policy(x).flatten(1) + self.bias, value


def export(path, positions, flags=57, width=32, activation=nn.ReLU, kind="plain", **settings):
    """Writes a random network through PyTorch's own exporter, and returns it."""
    torch.manual_seed(0)
    network, planes = ResNet(flags, width, activation, kind), cshogi_planes(positions, flags)
    with torch.no_grad():
        for _ in range(20):  # Gives the batch norms statistics of their own.
            network(*(plane[::8] for plane in planes))
        network.eval()
        spread, centre = torch.std_mean(network(*planes)[1].logit())
        network.value[2].weight /= spread
        network.value[2].bias.sub_(centre).div_(spread)
        names = {
            "input_names": ["input1", "input2"],
            "output_names": ["output_policy", "output_value"],
        }
        dynamic = {
            "dynamic_axes": {name: {0: "batch"} for ports in names.values() for name in ports}
        }
        example = tuple(plane[:3] for plane in planes)
        torch.onnx.export(network, example, path, **names, **{"dynamo": False} | dynamic | settings)
        return network


def assert_agree(answers, expected, tolerance):
    """`expected` has a value and a best move for each answer."""
    pairs = list(zip(answers, expected, strict=True))
    assert max(abs(answer["value"] - value) for answer, (value, _) in pairs) < tolerance
    assert np.mean([next(iter(answer["policy"])) == move for answer, (_, move) in pairs]) >= 0.97


def test_planes_match_cshogi_exactly(positions):
    inputs, mask = bridge.encode(bridge.read_positions(positions))
    board, flags = cshogi_planes(positions, 119, saturate=False)
    assert torch.equal(inputs.board.permute(0, 3, 1, 2)[:, :62], board)
    assert torch.equal(inputs.flags[:, :, None, None].expand_as(flags), flags)
    for sfen, row in zip(positions, mask.view(-1, 81, 27).mT.flatten(1), strict=True):
        position = cshogi.Board(sfen)
        labels = {dlshogi.make_move_label(move, position.turn) for move in position.legal_moves}
        assert labels == set((row == 0).nonzero().flatten().tolist())


@pytest.mark.parametrize(
    "model",
    [
        {},
        {"flags": 119, "width": 48, "activation": Swish, "do_constant_folding": False},
        {"width": 96, "activation": nn.SiLU, "kind": "se", "opset_version": 18},
        {"kind": "se", "opset_version": 11, "dynamic_axes": None},
        {"kind": "se-dense"},
        {"kind": "wide"},
        {"flags": 119, "activation": Swish, "kind": "se", "dynamo": True},
    ],
    ids=["relu", "swish-119", "swish-se", "fixed-batch", "dense-se", "pre-activation", "dynamo"],
)
def test_dlshogi_models_run_on_both_backends(model, positions, evaluate, tmp_path):
    path = tmp_path / "model.onnx"
    network = export(path, positions, **model).requires_grad_(False)
    logits, values = network(*cshogi_planes(positions, model.get("flags", 57)))
    assert values.std() > 0.05
    for options, tolerance in [
        ({"Backend": "ort-cpu"}, 1e-4),
        ({"Backend": "native", "Precision": "float32"}, 1e-4),
        ({"Backend": "native"}, 0.02),
    ]:
        answers, expected = evaluate(positions, Model=path, **options), []
        for sfen, answer, row, value in zip(positions, answers, logits, values, strict=True):
            board = cshogi.Board(sfen)
            # The policy may leave out a move only if it declines a promotion.
            left_out = set(map(cshogi.move_to_usi, board.legal_moves)) - answer["policy"].keys()
            assert all(f"{move}+" in answer["policy"] for move in left_out)
            labels = [
                dlshogi.make_move_label(board.move_from_usi(m), board.turn)
                for m in answer["policy"]
            ]
            priors = row[labels].softmax(0)
            assert np.allclose(priors, list(answer["policy"].values()), atol=tolerance)
            expected.append((value.item(), list(answer["policy"])[priors.argmax()]))
        assert_agree(answers, expected, tolerance)


def test_the_shipped_network_agrees_everywhere(positions, evaluate):
    runtime = evaluate(positions, Backend="ort-cpu")
    expected = [(answer["value"], next(iter(answer["policy"]))) for answer in runtime]
    assert_agree(evaluate(positions), expected, 0.02)
    network, _ = restore.restore(bridge.ROOT / "weights" / "kansosen.onnx")
    _, values, mates = validate.outputs(network, bridge.read_positions(positions))
    plain = bridge.judge(bridge.ROOT / "weights" / "kansosen.onnx", positions).values
    assert np.allclose(values, plain, atol=0.02)
    assert np.allclose(mates, [answer["mate"] for answer in runtime], atol=0.02)


def test_an_unknown_operator_is_named_or_goes_to_the_runtime(positions, kansosen, tmp_path):
    path = tmp_path / "model.onnx"
    export(path, positions, activation=nn.ELU)
    bench = ("bench", "--nodes", 20, f"--option=Model={path}")
    assert "operator Elu" in kansosen(*bench, "--option=Backend=native").stderr
    assert "on ort-cpu; the native backend cannot run the operator Elu" in kansosen(*bench).stdout


def test_weights_in_another_file_are_found_and_installed(positions, evaluate, kansosen, tmp_path):
    whole, path, weights = tmp_path / "whole.onnx", tmp_path / "評価関数.onnx", tmp_path / "w.bin"
    export(whole, positions)
    onnx.save(onnx.load(whole), path, save_as_external_data=True, location=weights.name)
    assert path.stat().st_size < weights.stat().st_size / 10
    for backend in ("native", "ort-cpu"):
        answers = [evaluate(positions[:5], Model=it, Backend=backend) for it in (path, whole)]
        assert answers[0] == answers[1]
    models = {"KANSOSEN_MODELS": tmp_path / "models"}
    assert kansosen("model", "add", path, **models).returncode == 0
    bench = ("bench", "--nodes", 1, f"--option=Model={path}")
    weights.write_bytes(weights.read_bytes()[:-1])
    assert "its weights in `w.bin`: cut short" in kansosen(*bench).stderr
    weights.unlink()
    assert "its weights in `w.bin`: No such file" in kansosen(*bench).stderr
    assert "評価関数" in kansosen(*bench[:3], **models).stdout


def test_weights_outside_the_models_folder_are_refused(positions, kansosen, tmp_path):
    path = tmp_path / "model.onnx"
    export(path, positions)
    onnx.save(onnx.load(path), path, save_as_external_data=True, location="abcw.bin")
    path.write_bytes(path.read_bytes().replace(b"abcw.bin", b"../w.bin"))
    assert "not in the model's folder" in kansosen("bench", f"--option=Model={path}").stderr


def test_telemetry_is_off_before_the_runtime_starts(kansosen, tmp_path):
    """The library is a mock, which prints the setting as it is loaded."""
    source, library = tmp_path / "mock.c", tmp_path / "libonnxruntime.so"
    source.write_text(
        "#include <stdio.h>\n#include <stdlib.h>\n__attribute__((constructor)) void start(void) "
        '{ fprintf(stderr, "[%s]", getenv("ORT_DISABLE_TELEMETRY")); }'
    )
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library], check=True)
    bench = ("bench", "--option=Backend=ort-cpu")
    assert kansosen(*bench, ORT_DYLIB_PATH=library, ORT_DISABLE_TELEMETRY=0).stderr[:3] == "[1]"
    script = "import os, train; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    unset = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=unset, cwd=bridge.ROOT)
        == b"1\n"
    )


@pytest.mark.parametrize("provider", ["cuda", "tensorrt", "directml"])
def test_a_provider_that_the_library_lacks_is_an_error(provider, kansosen):
    done = kansosen("bench", "--nodes", 1, f"--option=Backend={provider}")
    assert done.returncode == 1
    assert done.stderr.startswith(f"kansosen: {provider} failed to start")
    assert done.stderr.count("\n") == 1


CAPI = Path(importlib.util.find_spec("onnxruntime").origin).parent / "capi"


def doctor(kansosen, library, **variables):
    done = kansosen("doctor", "--json", f"--option=OrtLibrary={library}", **variables)
    return json.loads(done.stdout)


def test_the_library_is_found_in_a_wheels_folder_and_by_a_bare_name(kansosen, monkeypatch):
    library = next(CAPI.glob("libonnxruntime.*"))
    monkeypatch.chdir(CAPI)
    for given in (CAPI, ".", library.name):
        found = doctor(kansosen, given, ORT_DYLIB_PATH="nowhere")
        assert found["providers"]["ort-cpu"]["works"] and Path(found["onnx_runtime"]) == library
        assert "lacks it" in found["providers"]["cuda"]["error"] and found["nvidia"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="the mocks are ELF libraries")
def test_doctor_compares_the_versions_needed_with_those_found(kansosen, tmp_path):
    def mock(path, *needed):
        path.parent.mkdir(exist_ok=True)
        flags = ["-shared", f"-Wl,-soname,{path.name},--no-as-needed", "-o", path, *needed]
        subprocess.run(["cc", *flags, "-xc", os.devnull], check=True)
        return path

    names = ("libcudart.so.19", "libcudnn.so.17", "libnvinfer.so.20")
    needed = [mock(tmp_path / "absent" / name) for name in names]
    mock(tmp_path / "capi" / "libonnxruntime_providers_tensorrt.so", *needed)
    mock(tmp_path / "installed" / "libcudart.so.18")
    mock(tmp_path / "installed" / "libcudnn.so.17")
    shutil.copy(next(CAPI.glob("libonnxruntime.*")), tmp_path / "capi")
    found = doctor(kansosen, tmp_path / "capi", LD_LIBRARY_PATH=tmp_path / "installed")["nvidia"]
    # The machine's own versions are all older.
    rows = [(it["product"], it["needed"], [v for v in it["found"] if v > 16]) for it in found]
    assert rows == [("CUDA", 19, [18]), ("cuDNN", 17, [17]), ("TensorRT", 20, [])]


def test_batches_of_fixed_sizes():
    command = ["cargo", "test", "--test=runtime", "--", "--ignored"]
    environment = os.environ | {"ORT_DYLIB_PATH": str(CAPI)}
    done = subprocess.run(command, cwd=bridge.ROOT, env=environment, capture_output=True, text=True)
    assert "1 passed" in done.stdout, done.stdout + done.stderr


def test_the_ini_file_sets_what_the_user_left_alone(positions, kansosen, tmp_path):
    path = tmp_path / "model.onnx"
    export(path, positions)

    def signature(*options):
        done = kansosen("bench", "--nodes", 150, f"--option=Model={path}", *options)
        return done.stdout.split()[-1]

    plain, chosen = signature(), signature("--option=C_init_root=5")
    (tmp_path / "model.onnx.ini").write_text("\ufeffC_init_root=5\r\nUCT_Threads=3\r\n")
    assert signature() == chosen != plain
    assert signature("--option=C_init_root=900") != chosen
