"""The strong model against miniosl's own encoder, ONNX Runtime and PyTorch."""

import functools
import json
import random
import zipfile

import cshogi
import minioslcc as osl
import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from test_training import train

from train import bridge, mate_head, teacher

MODEL = teacher.original()
WEIGHTS = bridge.ROOT / "weights" / "miniosl"


@functools.cache
def random_positions(count):
    rng, board, found = random.Random(2), cshogi.Board(), []
    while len(found) < count:
        moves = list(board.legal_moves)
        if not moves or board.move_number > 200:
            board.reset()
            continue
        found.append(board.sfen())
        captures = [move for move in moves if cshogi.move_cap(move)]
        board.push(rng.choice(captures if captures and rng.random() < 0.3 else moves))
    return found


def still_planes(sfen):
    """miniosl's own planes, and still history made of them and of its counts of attacks."""
    state = osl.usi_board(f"sfen {sfen}")
    planes = state.export_features(osl.MoveVector())
    planes[62:] = 0
    sides = [osl.black, osl.white][:: 1 if state.turn == osl.black else -1]
    cover = np.array(
        [
            [
                [state.count_cover(side, osl.Square(f, r)) for f in range(1, 10)]
                for r in range(1, 10)
            ]
            for side in sides
        ]
    )
    cover = np.minimum(cover if state.turn == osl.black else cover[:, ::-1, ::-1], 4) / 4
    for index, step in enumerate(planes[64:].reshape(7, 16, 9, 9)):
        step[3] = planes[osl.channel_id["black-king" if index % 2 else "white-king"]]
        step[7], step[8], step[14:] = planes[16:30].sum(0), planes[:14].sum(0), cover
    return planes


def test_planes_and_labels_match_miniosls():
    positions = random_positions(4000)
    planes, legal = bridge.graph_inputs(MODEL, positions)
    assert planes[:, 61].flatten(1).any(1).sum() > 100
    for sfen, found, mask in zip(positions, planes.numpy(), legal, strict=True):
        wrong = np.abs(found - still_planes(sfen)).max((1, 2)) > 1e-6
        assert not wrong.any(), f"{sfen}: planes {wrong.nonzero()}"
        labels = {move.policy_move_label for move in osl.usi_board(f"sfen {sfen}").genmove_full()}
        assert labels == set(mask.nonzero().flatten().tolist()), sfen


def test_still_history_is_what_miniosl_records_of_pieces_that_stand_still():
    """The rooks step aside and back. A step has pieces before its move, and attacks after."""
    game = "startpos moves 7g7f 3c3d 8h2b+ 3a2b 2h3h 8b7b 3h2h 7b8b"
    real = osl.State().export_features(osl.usi_record(game).moves)[64:].reshape(7, 16, 9, 9)
    still = bridge.graph_inputs(MODEL, [game])[0][0, 64:].view(7, 16, 9, 9).numpy()
    assert np.array_equal(real[:, 3], still[:, 3])
    assert np.array_equal(real[3, 7:9], still[3, 7:9])
    assert np.array_equal(real[4, 14:], still[4, 14:])


@pytest.fixture(scope="module")
def session():
    return onnxruntime.InferenceSession(MODEL)


def calibrated(values, sfens):
    fitted = json.loads((WEIGHTS / "calibration.json").read_text())
    weights = torch.tensor([fitted["weights"][name] for name in bridge.formation_names()])
    correction = bridge.judge(MODEL, sfens).formations @ weights
    return (fitted["sharpness"] * torch.as_tensor((values + 1) / 2).logit() + correction).sigmoid()


def test_every_backend_agrees_with_the_runtime_on_miniosls_planes(session, evaluate):
    sfens = random_positions(4000)[::40]
    logits, values = session.run(
        ["move", "value"], {"input": np.stack([*map(still_planes, sfens)])}
    )
    expected, mates = calibrated(values[:, 0], sfens).numpy(), []
    for options, tolerance in [
        ({"Backend": "ort-cpu"}, 1e-4),
        ({"Backend": "native", "Precision": "float32"}, 1e-4),
        ({"Backend": "native", "Precision": "int16"}, 0.003),
        ({}, 0.01),
    ]:
        answers, distances = evaluate(sfens, Model=MODEL, **options), []
        assert np.mean(np.abs([answer["value"] for answer in answers] - expected)) < tolerance
        for sfen, answer, row in zip(sfens, answers, logits, strict=True):
            state = osl.usi_board(f"sfen {sfen}")
            labels = [state.to_move(move).policy_move_label for move in answer["policy"]]
            priors = torch.tensor(row[labels]).softmax(0).numpy()
            distances.append(np.abs(priors - list(answer["policy"].values())).max())
        assert np.mean(distances) < 5 * tolerance
        mates.append(np.array([answer["mate"] for answer in answers]))
        assert np.abs(mates[-1] - mates[0]).mean() < tolerance
    assert mates[0].max() > 0.9 and np.median(mates[0]) < 0.1


def test_gradients_match_finite_differences_of_the_runtime(session, analyse):
    sfen = "ln5nl/1ksG2r2/pp5p1/2s1+N3p/1P3p3/3+b2P1P/P4PSP1/3BGGK2/7NL b S4Prgl3p 81"
    query = {"position": sfen, "nodes": 0, "saliency": "gradient", "merge": "sum"}
    hands = analyse([query], Model=MODEL)[0]["saliency"]["hands"]
    # A hand's planes are inputs of the first layer, so their gradient has been through all of it.
    channels, step = (
        {"R": [30], "G": [32], "P": [36, 58], "b": [38], "n": [41], "p": [43, 59]},
        0.01,
    )
    planes = np.stack([still_planes(sfen)] * 2 * len(channels))
    for pair, moved in zip(planes.reshape(-1, 2, 176, 9, 9), channels.values(), strict=True):
        pair[0, moved] += step
        pair[1, moved] -= step
    rates = calibrated(session.run(["value"], {"input": planes})[0][:, 0], [sfen])
    expected = ((rates[::2] - rates[1::2]) / (2 * step)).numpy()
    assert np.abs(expected).min() > 0.01
    assert np.allclose([hands[piece] for piece in channels], expected, rtol=0.05)


@pytest.mark.parametrize("method", ["occlusion", "gradient", "smoothgrad"])
def test_its_mate_head_points_at_the_pieces_of_a_mate(method, analyse):
    sfen = "ln2k2nl/9/pppp+Ppppp/9/9/9/PPPP1PPPP/1B5R1/LNS1K1SNL b G2g2srbp 1"
    query = {"position": sfen, "nodes": 0, "saliency": method, "target": "mate"}
    answer = analyse([query], Model=MODEL)[0]
    squares = answer["saliency"]["squares"]
    assert answer["network"]["mate"] > 0.9 and "miniosl" in answer["judge"]
    assert squares["5c"] > 3 * np.median(np.abs(list(squares.values())))


@pytest.fixture
def wheel(tmp_path):
    """A wheel that pip takes for the real one, made of the installed package's files."""
    path = tmp_path / "index" / "miniosl-0.1.6-py3-none-any.whl"
    path.parent.mkdir()
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(MODEL, "miniosl/pretrained/eval.onnx")
        for file in (MODEL.parents[2] / "miniosl-0.1.6.dist-info").iterdir():
            archive.write(file, f"{file.parent.name}/{file.name}")
    return path


def test_model_get_installs_it_for_every_job(kansosen, wheel, tmp_path):
    folder = tmp_path / "モデル"
    run = functools.partial(
        kansosen, KANSOSEN_MODELS=folder, PIP_NO_INDEX=1, PIP_FIND_LINKS=wheel.parent
    )
    assert "model get" in run("doctor", "--lang=en").stdout
    assert "Team GPS" in run("model", "get").stdout
    assert (folder / "miniosl.onnx").read_bytes() == MODEL.read_bytes()
    assert "Redistribution" in (folder / "miniosl.LICENSE.txt").read_text()
    assert run("model", "get", PATH="").returncode == 0
    listed = json.loads(run("model", "list", "--json").stdout)["models"]
    assert [(it["name"], it["default"]) for it in listed] == [
        ("miniosl", True),
        ("embedded", False),
    ]
    assert "In use: miniosl" in run("doctor", "--lang=en").stdout
    assert "info string miniosl" in run(text="isready\n").stdout
    assert (
        "the embedded network" in run(text="setoption name Model value embedded\nisready\n").stdout
    )

    game, problem = bridge.ROOT / "tests" / "game.kif", "4k4/9/4P4/9/9/9/9/9/9 b G 1"
    assert "(miniosl)" in run("explain", game, "--nodes=10").stdout
    run("review", game, "--nodes=4", "--out", tmp_path / "review", "--player=花子")
    run("tsume", "score", problem, "--html", tmp_path / "review" / "problem.html")
    pages = list((tmp_path / "review").glob("*.html"))
    assert len(pages) == 3 and all("miniosl" in page.read_text() for page in pages)


def test_a_bad_download_installs_nothing(kansosen, wheel, tmp_path):
    folder, whole = tmp_path / "models", wheel.read_bytes()
    run = functools.partial(
        kansosen, KANSOSEN_MODELS=folder, PIP_NO_INDEX=1, PIP_FIND_LINKS=wheel.parent
    )
    with zipfile.ZipFile(wheel) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files["miniosl/pretrained/eval.onnx"] = MODEL.with_name("eval-aozora.onnx").read_bytes()
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    assert "SHA-256" in run("model", "get").stderr
    wheel.write_bytes(whole[: len(whole) // 2])
    assert "cut short, or not a wheel" in run("model", "add", wheel).stderr
    for failed in (run("model", "get", "--lang=en"), run("model", "get", "--lang=en", PATH="")):
        assert (
            failed.returncode == 1 and "pypi.org" in failed.stderr and "model add" in failed.stderr
        )
    assert not folder.exists()


def test_a_mate_head_is_trained_and_joins_the_graph(tmp_path):
    sfens = random_positions(4000)[::8]
    (tmp_path / "leaves.txt").write_text("".join(f"sfen {sfen}\n" for sfen in sfens))
    head = tmp_path / "mate.onnx"
    done = train(
        "mate-head", MODEL, "--leaves", tmp_path / "leaves.txt", "--epochs=60", "--out", head
    )
    assert done.returncode == 0, done.stderr
    joined = tmp_path / "joined.onnx"
    joined.write_bytes(MODEL.read_bytes() + head.read_bytes())
    onnx.checker.check_model(joined)
    assert mate_head.trunk_name(MODEL) == onnx.load(WEIGHTS / "mate.onnx").graph.node[0].input[0]
    chances, mates = (
        bridge.judge(joined, sfens).mates,
        bridge.read_positions(sfens)["mate_plies"] > 0,
    )
    assert chances[mates].mean() > 0.6 and chances[~mates].mean() < 0.1
