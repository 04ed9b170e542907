"""No input is lost, doubled or overwritten, and no output is mixed."""

import json
import multiprocessing
import subprocess
import time
from contextlib import closing

import pytest

from cocktail import CocktailError, CocktailWarning
from cocktail.batch import workers
from cocktail.batch.jobs import Conversion, Task
from cocktail.batch.runner import run
from cocktail.batch.sinks import open_sink
from cocktail.document import Document
from cocktail.files import write_whole
from cocktail.formats.inputs import find_inputs, read_documents, read_each


@pytest.fixture
def shell(command, tmp_path):
    def run(line):
        script = ["sh", "-c", f'"$@" {line}', "sh", *command]
        return subprocess.run(script, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    return run


def test_a_folders_search_passes_over_the_output(shell, save, tmp_path):
    save("a.txt", "Ann left.")
    done = shell("convert . --to json > out.json")
    assert (done.returncode, done.stderr.count("\n")) == (0, 1) and "is the output" in done.stderr
    assert json.loads((tmp_path / "out.json").read_text())["id"] == "a"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-o a.txt < a.txt", "a.txt: is an input"),
        ("a.txt >> a.txt", "standard output (a.txt): is an input"),
        ("<&-", "standard input: is closed"),
        ("a.txt >&-", "standard output: is closed"),
    ],
)
def test_redirections_that_cannot_work(shell, save, line, message):
    original = save("a.txt", "Ann left.")
    done = shell(f"convert --to json {line}")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and message in done.stderr
    assert original.read_text() == "Ann left."


def test_with_standard_error_closed_no_message_joins_the_results(shell, save):
    save("a.jsonl", '{\t\t"text"\n{"text": "Hi."}')
    done = shell("convert a.jsonl --to text 2>&-")
    assert (done.returncode, done.stdout) == (1, "Hi.\n")


def test_a_file_that_is_fed_its_own_records_comes_to_an_end(save):
    path = save("a.jsonl", '{"text": "Hi."}\n')
    stream = read_each(find_inputs([path]))
    next(stream)
    with path.open("a") as file:
        file.write('{"text": "Hi."}\n')
    (fault,) = stream
    assert "grew while it was read" in str(fault)


@pytest.mark.parametrize("flags", ["--to json", "--to json --resume", "--to brat"])
def test_a_second_run_on_one_output_is_refused(call, save, tmp_path, flags):
    save("a.txt", "Ann left.")
    with closing(open_sink(tmp_path / "out", False, [], False)) as first:
        first.write("the first run's", None)
        assert "another run" in call(f"resolve a.txt -o out {flags}", status=1).err
        first.finish()
    assert (tmp_path / "out").read_text() == "the first run's"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "out"]


def test_linked_folders_are_read_once_and_loops_are_not_followed(save, tmp_path):
    for name in ("texts/a.txt", "elsewhere/b.txt", "outside.txt"):
        save(name, "Hi.")
    for link, target in ("one", "../elsewhere"), ("two", "../elsewhere"), ("up", ".."):
        (tmp_path / "texts" / link).symlink_to(target)
    with pytest.warns(CocktailWarning, match="up: a link that makes a loop"):
        assert [document.id for document in read_documents([tmp_path / "texts"])] == ["a", "b"]


def test_files_of_one_name_get_distinct_ids(call, save, tmp_path):
    for folder in "ab":
        save(f"in/{folder}/x.txt", "Hi.")
        save(f"in/{folder}/x.jsonl", '{"text": "Hi."}')
    assert [d.id for d in read_documents([tmp_path / "in"])] == ["x:1", "x", "x_2:1", "x_2"]
    call("convert in --to conll -o out.conll")
    call("score out.conll out.conll")
    save("same.jsonl", '{"id": 1, "text": "Hi."}\n' * 2)
    assert "a second document named '1'" in call("convert same.jsonl --to conll").err


def test_a_listing_under_another_formats_name_gets_a_warning(call, save, tmp_path):
    save("a.txt", "Ann left.")
    assert "--to html" in call("resolve a.txt -o page.html").err
    assert (tmp_path / "page.html").read_text().startswith("# a")
    assert call("resolve a.txt -o page.html --to chains").err == ""
    assert call("resolve a.txt -o listing.txt").err == ""


def cut_short(job, path, output):
    def interrupt(outcome):
        raise KeyboardInterrupt

    sink = open_sink(output, False, [], False)
    with pytest.raises(KeyboardInterrupt):
        run(job, read_each(find_inputs([path])), sink, interrupt)


def resume(job, path, output):
    sink = open_sink(output, False, [], True)
    return run(job, read_each(find_inputs([path])), sink, lambda outcome: None)


@pytest.mark.parametrize(
    "change",
    [
        {"speakers": [["Bo", "Bo"]]},
        {"clusters": [[[0, 0]], [[1, 1]]]},
        {"sentences": [["I"], ["me"]]},
        {"genre": "nw"},
    ],
)
def test_resume_refuses_a_change_in_any_field(save, tmp_path, change):
    record = {"sentences": [["I", "me"]], "clusters": [[[0, 0], [1, 1]]]}
    job, output = Conversion("jsonlines"), tmp_path / "out"
    content = f"{json.dumps(record)}\n" * 2
    cut_short(job, save("a.jsonlines", content), output)
    with pytest.raises(CocktailError, match="have changed"):
        resume(job, save("a.jsonlines", json.dumps(record | change)), output)
    assert resume(job, save("a.jsonlines", content), output) and output.read_text() == content


class Greedy(Conversion):
    def render(self, task):
        if task.ordinal == 0:
            raise MemoryError
        return super().render(task)


def test_a_document_that_failed_before_the_stop_still_fails_the_job(save, tmp_path):
    path, output = save("a.jsonl", '{"text": "One."}\n{"text": "Two."}'), tmp_path / "out"
    cut_short(Greedy("text"), path, output)
    with pytest.warns(CocktailWarning, match="lacks documents"):
        assert not resume(Greedy("text"), path, output)
    assert output.read_text() == "Two.\n"


def test_writing_whole_goes_through_a_link(save, tmp_path):
    real, link = save("real", "old"), tmp_path / "link"
    link.symlink_to(real)
    write_whole(link, "new")
    assert link.is_symlink() and real.read_text() == "new"


TASKS = [Task(0, Document("a", "Hi."))]


def test_a_pool_ends_only_its_own_processes():
    other = multiprocessing.get_context("spawn").Process(target=time.sleep, args=(600,))
    other.start()
    try:
        assert [o.text for o in workers.outcomes(Conversion("text"), TASKS, 2, None)] == ["Hi."]
        other.join(0.2)
        assert other.is_alive()
    finally:
        other.kill()


@pytest.fixture
def cluster():
    from distributed import LocalCluster

    local = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, processes=False, **local) as started:
        yield started


def test_a_cluster_with_no_workers(cluster, monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE", 0)
    with pytest.warns(CocktailWarning), pytest.raises(CocktailError, match="no workers"):
        list(workers.outcomes(Conversion("text"), TASKS, 1, cluster.scheduler_address))


@pytest.mark.filterwarnings("ignore::cocktail.CocktailWarning")
def test_a_cluster_with_another_cocktail(cluster, monkeypatch):
    cluster.scale(1)
    monkeypatch.delattr(workers, "perform_pickled")
    with pytest.raises(CocktailError, match="a worker cannot import cocktail"):
        list(workers.outcomes(Conversion("text"), TASKS, 1, cluster.scheduler_address))
    monkeypatch.setattr(workers, "__version__", "99")
    with pytest.raises(CocktailError, match=r"a worker has cocktail .* install 99"):
        list(workers.outcomes(Conversion("text"), TASKS, 1, cluster.scheduler_address))
