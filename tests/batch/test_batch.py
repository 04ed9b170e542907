import json
import resource
import signal
import socket
import subprocess
import sys
import time

import pytest

NAMES = ("Nora Lind", "Ada Quill", "Eve Stone")


def records(count):
    return "".join(
        json.dumps(
            {"id": n, "text": f"{NAMES[n % 3]} sold {n} boats. She was glad. " * 8, "tags": [n]}
        )
        + "\n"
        for n in range(count)
    )


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def under_way(folder):
    wait_for(lambda: any(journal.stat().st_size for journal in folder.glob(".*.progress")))


def ids(path):
    return [json.loads(line)["id"] for line in path.read_text().splitlines()]


def test_jobs_give_identical_bytes_in_input_order(cli, save):
    corpus = save("in.jsonl", records(60))
    alone = cli("resolve", corpus, "--to", "json").stdout
    assert cli("resolve", corpus, "--to", "json", "--jobs", "2").stdout == alone
    assert [(r["id"], r["tags"]) for r in map(json.loads, alone.splitlines())] == [
        (n, [n]) for n in range(60)
    ]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_record_is_named_and_the_rest_are_done(cli, save, tmp_path, jobs):
    save("in.jsonl", '{"text": "One."}\n\n{"text": \n{"body": "x"}\n{"id": "z", "text": "Two."}\n')
    done = cli("resolve", "in.jsonl", "--to", "json", "-o", "out.json", "--jobs", jobs, status=1)
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == [
        "in.jsonl:3",
        "in.jsonl:4",
    ]
    assert ids(tmp_path / "out.json") == ["in:1", "z"]


@pytest.mark.parametrize(
    ("stop", "jobs"),
    [(signal.SIGINT, 1), (signal.SIGKILL, 1), (signal.SIGINT, 2), (signal.SIGKILL, 2)],
)
def test_resume_after_a_stop(cli, command, save, tmp_path, stop, jobs):
    save("in.jsonl", records(80))
    arguments = ["resolve", "in.jsonl", "--to", "json", "-o", "out.json", "--jobs", str(jobs)]
    running = subprocess.Popen(
        [*command, *arguments],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    under_way(tmp_path)
    running.send_signal(stop)
    assert b"Traceback" not in running.communicate()[1]  # this also waits for the workers
    assert running.returncode and not (tmp_path / "out.json").exists()
    assert "have changed" in cli(*arguments, "--resume", "--rules-only", status=1).stderr
    cli(*arguments, "--resume")
    assert ids(tmp_path / "out.json") == list(range(80))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.json"]


def test_resume_after_a_full_disk(cli, save, tmp_path):
    save("in.jsonl", records(20))
    arguments = ["resolve", "in.jsonl", "--to", "html", "-o", "out.html"]
    full = cli(
        *arguments,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000,) * 2),
    )
    assert full.stderr.startswith("cocktail: out.html: ") and not (tmp_path / "out.html").exists()
    cli(*arguments, "--resume")
    assert (tmp_path / "out.html").read_text() == cli(*arguments[:-2]).stdout


def test_a_closed_pipe_ends_quietly(command, save):
    arguments = [*command, "resolve", save("in.jsonl", records(300)), "--to", "json"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        assert running.stdout.read(1) == b"{"
        running.stdout.close()
        assert running.stderr.read() == b""


def test_a_folder_to_brat_and_back(cli, save, tmp_path):
    save("texts/a.txt", "Nora Lind left. She waved.")
    save("texts/deeper/a.md", "Tom Ash came. He sat.")
    cli("resolve", "texts", "--to", "brat", "-o", "out")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        "a.ann",
        "a.txt",
        "a_2.ann",
        "a_2.txt",
    ]
    assert "He" in cli("convert", "out", "--to", "chains").stdout
    assert "is an input" in cli("resolve", "texts", "--to", "brat", "-o", "texts", status=1).stderr


def test_a_dask_cluster_survives_a_killed_worker(cli, command, save, tmp_path):
    from distributed import Client

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"

    def start(module, *arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.{module}", *arguments, *local],
            cwd=tmp_path,
            stderr=subprocess.DEVNULL,
        )

    processes = [start("dask_scheduler", "--port", str(port))]
    processes += [start("dask_worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with Client(address, timeout=90) as client:
            client.wait_for_workers(2, timeout=90)
        arguments = ["resolve", save("in.jsonl", records(120)), "--to", "json"]
        processes.append(
            subprocess.Popen(
                [*command, *arguments, "-o", "out.json", "--scheduler", address], cwd=tmp_path
            )
        )
        under_way(tmp_path)
        processes[1].kill()
        assert processes[-1].wait(240) == 0
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert (tmp_path / "out.json").read_text() == cli(*arguments).stdout
