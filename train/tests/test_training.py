"""The trainer, from labels to an ONNX file that the engine plays with."""

import json
import shutil
import subprocess
import sys

import cshogi
import numpy as np
import pytest
import torch

from train import bridge, files, hcpe3, loss, teacher, validate
from train.convolution import Convolution
from train.data import Dataset
from train.export import export
from train.fit import Plan, Trainer
from train.network import Network
from train.restore import restore

SHIPPED = bridge.ROOT / "weights" / "kansosen.onnx"


def train(*arguments):
    command = [sys.executable, "-m", "train", *map(str, arguments)]
    return subprocess.run(command, cwd=bridge.ROOT, capture_output=True, text=True)


@pytest.fixture(scope="module")
def games(kansosen, tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    outputs = ("--out", folder / "games.hcpe3", "--leaves", folder / "leaves.txt")
    assert kansosen("selfplay", "--games", 12, "--nodes", 20, "--seed", 1, *outputs).returncode == 0
    return folder


def test_the_winograd_convolution_has_pytorchs_gradients():
    torch.manual_seed(0)
    layer = Convolution(32, 64)
    layer.bias.data += 10  # Far from the ReLU's corner, where rounding would flip it.
    layer.bias.data[::2] -= 20
    x, skip = (torch.randn(5, 9, 9, width, requires_grad=True) for width in (32, 64))
    inputs, upstream = (x, skip, layer.weight, layer.bias), torch.randn(5, 9, 9, 64)
    fast, plain = (
        (y, *torch.autograd.grad(y, inputs, upstream))
        for y in (layer(x, skip), layer.plain(x, skip))
    )
    for actual, expected in zip(fast, plain, strict=True):
        assert (actual - expected).norm() < 0.01 * expected.norm()


def test_hcpe3_is_written_as_cshogi_writes_it(positions):
    for sfen in positions[3:]:
        board, packed = cshogi.Board(sfen), np.zeros(1, cshogi.HuffmanCodedPos)
        board.to_hcp(packed)
        assert bridge.pack(sfen) == packed.tobytes()
        assert all(
            hcpe3.move16(cshogi.move_to_usi(m)) == cshogi.move16(m) for m in board.legal_moves
        )


def test_the_solver_labels_the_mate_head():
    game = hcpe3.Game(bridge.pack("3sks3/9/4S4/9/9/B8/9/9/K8 b S2rb4g4n4l18p 1"))
    game.label("9f5b+", 0.25, {"9f5b+": 3, "S*5b": 9})
    game.skip("6a5b")
    game.label("S*6b", 0.5, {"S*6b": 1})
    records = bridge.read_records(game.to_bytes())
    assert records["mate_plies"].tolist() == [3, 1]
    assert records["winrate"][0] == pytest.approx(0.25, abs=0.001)
    assert records["visits"][0, :3].tolist() == [9, 3, 0]


def test_growing_and_exporting_change_nothing(positions, tmp_path):
    records = loss.prepare(bridge.read_positions(positions[:50]))
    export(restore(SHIPPED, blocks=20)[0], tmp_path / "grown.onnx", {})
    grown = restore(tmp_path / "grown.onnx")[0]
    assert len(grown.trunk) == 40
    for a, b in zip(
        loss.predict(grown, records), loss.predict(restore(SHIPPED)[0], records), strict=True
    ):
        assert torch.allclose(a, b)


def test_steps_lower_the_loss(games, tmp_path):
    torch.manual_seed(0)
    data, network = Dataset([games], tmp_path, 100), Network(1, 32)
    batch = loss.prepare(data.records)
    before = loss.losses(network, batch, 0)
    Trainer(network, {}, tmp_path).run(data, Plan(8, 0.5, 10, 64, 0, 2))
    assert (loss.losses(network, batch, 0) < before).all()


def test_one_command_labels_trains_and_carries_on(evaluate, tmp_path):
    command = ("fit", "--work", tmp_path, "--minutes", 0.1, "--batch-size", 64, "--threads", 1)
    counts = [int(restore(SHIPPED)[1]["samples"])]
    for share in (0.5, 0):
        done = train(*command, "--label-share", share)
        assert done.returncode == 0, done.stderr
        counts.append(int(restore(tmp_path / "network.onnx")[1]["samples"]))
    assert counts[0] < counts[1] < counts[2]
    assert 0.3 < evaluate(["startpos"], Model=tmp_path / "network.onnx")[0]["value"] < 0.7


def test_a_student_is_the_same_in_pytorch_and_on_both_backends(positions, evaluate, tmp_path):
    torch.manual_seed(0)
    student, path = Network(2, 64, 32), tmp_path / "student.onnx"
    for weight in student.parameters():
        weight.data += 0.08 * torch.randn_like(weight)
    export(student, path, {})
    assert all(map(torch.equal, student.nested.parameters(), restore(path)[0].nested.parameters()))
    expected = validate.outputs(student, bridge.read_positions(positions[:40]))[1]
    assert expected.std() > 0.005
    for options in [{"Backend": "ort-cpu"}, {"Backend": "native", "Precision": "float32"}]:
        values = [answer["value"] for answer in evaluate(positions[:40], Model=path, **options)]
        assert np.abs(values - expected.numpy()).max() < expected.std() / 10


def test_a_student_stops_on_time_and_resumes_from_its_checkpoint_alone(tmp_path):
    command = ("fit", "--student", "--blocks", 2, "--channels", 32, "--work", tmp_path)
    command += ("--minutes", 10, "--stop-after", 0.05, "--batch-size", 32, "--threads", 1)
    elapsed = [0]
    for _ in range(2):
        done = train(*command)
        assert "run the same command" in done.stdout and "held-out" in done.stdout, done.stderr
        elapsed.append(torch.load(tmp_path / "checkpoint.pt")["elapsed"])
        shutil.rmtree(tmp_path / "labels")
    assert elapsed[0] < elapsed[1] < elapsed[2]


def test_pytorch_and_the_native_backend_give_the_same_labels(positions):
    model, starts = teacher.original(), [f"1 {sfen}" for sfen in positions[3:43]]
    native, outsourced = (
        bridge.read_records(bridge.label(model, starts, bridge.Labelling(1, 60, 0), evaluate))
        for evaluate in (None, teacher.TorchTeacher(model, torch.device("cpu")))
    )
    assert len(native) == 40 and (native["position"] == outsourced["position"]).all()
    assert np.abs(native["winrate"] - outsourced["winrate"]).mean() < 0.015
    assert (native["moves"][:, 0] == outsourced["moves"][:, 0]).mean() >= 0.85


def test_a_searched_label_sees_a_mate():
    start = "1 sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G2r2b3g4s4n4l17p 1"
    bare, searched = (
        bridge.read_records(bridge.label(teacher.original(), [start], labelling, None))[0]
        for labelling in (bridge.Labelling(1, 60, 0), bridge.Labelling(100, 60, 0))
    )
    assert searched["moves"][0] == searched["mate_move"]
    assert searched["winrate"] > max(bare["winrate"], 0.8)


def test_an_interrupted_run_resumes_where_it_stopped(games, tmp_path, monkeypatch, capsys):
    data, plan = Dataset([games], tmp_path, 100), Plan(60, 0.5, 1, 16, 0, 1)
    monkeypatch.setattr("train.fit.CHECKPOINT_SECONDS", 0.5)
    monkeypatch.setattr(data, "refresh", sys.exit)
    network, resumed = Network(1, 32), Network(1, 32)
    with pytest.raises(SystemExit):
        Trainer(network, {}, tmp_path).run(data, plan)
    trainer = Trainer(resumed, {}, tmp_path)
    trainer.resume()
    assert all(map(torch.equal, network.parameters(), resumed.parameters()))
    capsys.readouterr()
    trainer.run(data, Plan(0.4, 0.5, 1, 16, 0, 1))
    assert capsys.readouterr().out == ""  # Its time was already spent.


def test_two_processes_train_one_network(games, tmp_path):
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    launch += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    fit = ["fit", f"--work={tmp_path}", f"--data={games}", "--minutes=0.03", "--batch-size=7"]
    command = [*launch, "-m", "train", *fit, "--channels=32", "--blocks=1"]
    done = subprocess.run(command, cwd=bridge.ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.count("wrote") == 1, done.stderr
    samples = int(restore(tmp_path / "network.onnx")[1]["samples"])
    assert samples > 0 and samples % 14 == 0


def test_the_gate_is_refitted_and_validated(positions, games, tmp_path):
    leaves = tmp_path / "leaves.txt"
    leaves.write_text(
        (games / "leaves.txt").read_text() + "".join(f"sfen {p}\n" for p in positions)
    )
    done = train("refit", "--leaves", leaves, "--out", tmp_path / "gate.json")
    assert done.returncode == 0, done.stderr
    fitted, shipped = (
        json.loads(p.read_text()) for p in (tmp_path / "gate.json", SHIPPED.with_name("gate.json"))
    )
    assert fitted.keys() == shipped.keys() and 0 < fitted["threshold"] < 1
    assert "| Mover behind |" in train("validate", "--leaves", leaves).stdout


def test_bad_files_are_named(games, tmp_path):
    cut = tmp_path / "cut.hcpe3"
    cut.write_bytes((games / "games.hcpe3").read_bytes()[:-1])
    assert (
        "cut.hcpe3: game 12: it ends inside a game"
        in train("fit", "--work", tmp_path, "--data", cut).stderr
    )
    assert "not a network" in train("validate", cut, "--games", cut).stderr


def test_games_read_in_every_form(tmp_path):
    path = tmp_path / "games.txt"
    lines = [
        "\ufeff7g7f  3c3d",
        "",
        "position startpos moves 7g7f 3c3d",
        '{"start":"startpos","moves":["7g7f","3c3d"]}',
    ]
    path.write_text("\r\n".join(lines))
    assert list(files.read_games(path)) == ["startpos moves 7g7f 3c3d"] * 3


def test_calibration_recovers_a_planted_scale_and_bias(positions, tmp_path):
    sfens = [*positions, *(f"8k/9/9/9/9/9/9/{n}G{8 - n}/4K4 b P 1" for n in range(1, 8))] * 8
    values, _, formations = bridge.judge(SHIPPED, sfens)
    scores = 600 * (0.6 * values.logit(1e-6) + 0.5 * formations[:, 0])
    rows = [
        json.dumps({"game": game, "position": sfen, "cp": float(cp)})
        for game, (sfen, cp) in enumerate(zip(sfens, scores, strict=True))
    ]
    (tmp_path / "scores.jsonl").write_text("\n".join(rows))
    done = train("calibrate", "--scores", tmp_path / "scores.jsonl", "--out", tmp_path / "out.json")
    assert "| King in the corner |" in done.stdout, done.stderr
    fitted = json.loads((tmp_path / "out.json").read_text())
    assert abs(fitted["sharpness"] - 0.6) < 0.03
    assert abs(fitted["weights"]["corner_king"] - 0.5) < 0.15
