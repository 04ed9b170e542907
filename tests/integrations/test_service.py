"""A real server on loopback, with one worker and room for one request to wait."""

import http.client
import json
import os
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

TEXT = "Nora Lind left. She waved."
LONG = "Nora Lind met Tom Ash at the harbour. She thanked him for the boat. " * 250
TOKEN = "open-sesame"
AUTHORISED = {"Authorization": f"Bearer {TOKEN}"}


class Server:
    def __init__(self, process):
        self.process, self.greeting = process, process.stderr.readline()
        self.port = int(self.greeting.rpartition(":")[2])

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def ask(self, body=None, path="/resolve", headers=AUTHORISED):
        with closing(self.connect()) as connection:
            content = json.dumps(body) if isinstance(body, dict) else body
            connection.request("GET" if body is None else "POST", path, content, headers)
            response = connection.getresponse()
            return response.status, json.loads(response.read())

    def worker(self):
        children = psutil.Process(self.process.pid).children()
        (worker,) = (child for child in children if "spawn_main" in " ".join(child.cmdline()))
        return worker

    @contextmanager
    def busy(self):
        """Gives the answer to come, once the worker has begun on a long text."""
        worker = self.worker()
        idle = worker.cpu_times().user
        with ThreadPoolExecutor() as threads:
            answer = threads.submit(self.ask, {"text": LONG})
            while worker.cpu_times().user < idle + 0.03 and not answer.done():
                time.sleep(0.005)
            yield answer


@contextmanager
def serving(command, *options):
    arguments = [*command, "serve", "--port", "0", *options]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, process_group=0) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


@pytest.fixture(scope="module")
def server(command):
    with serving(command, "--token", TOKEN, "--queue", "1", "--max-bytes", "50000") as server:
        yield server


def test_it_answers_as_the_command_does(server, cli):
    record = {"id": 7, "text": "Acme Ltd. grew. The company said that it was hiring.", "lang": "en"}
    flags = "--from jsonl --to json --nominals --edits".split()
    expected = json.loads(cli("resolve", *flags, stdin=json.dumps(record)).stdout)
    assert expected["edits"]
    assert server.ask(record | {"nominals": True, "edits": True}) == (200, expected)
    assert server.ask(record, "/resolve?nominals=true&edits=1") == (200, expected)
    assert server.ask(expected, "/resolve?nominals=true&edits=1") == (200, expected)
    assert server.greeting.startswith("cocktail: serving on http://127.0.0.1:")


def test_a_chat_is_rewritten_with_a_number_as_it_was_written(server):
    messages = [{"role": "user", "content": text} for text in ("Nora Lind left.", "She waved.")]
    body = f'{{"messages": {json.dumps(messages)}, "edit_confidence": 0.00}}'
    assert server.ask(body)[1]["resolved_messages"][1]["content"] == "Nora Lind waved."


def test_hints_are_inline_and_last_for_one_request(server, save):
    hints = {"entities": [{"name": "Justice Lind", "aliases": ["Nora Lind"]}]}
    assert server.ask({"text": TEXT, "hints": hints})[1]["resolved_text"].endswith(
        "Justice Lind waved."
    )
    assert server.ask({"text": TEXT})[1]["resolved_text"].endswith("Nora Lind waved.")
    status, answer = server.ask({"text": TEXT, "hints": str(save("hints.json", json.dumps(hints)))})
    assert (status, answer["detail"]) == (
        400,
        "hints: should be an object; the service opens no files",
    )


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "JSON"),
        (b'{"text": ', "broken JSON"),
        (b"[" * 40_000, "nested too deeply"),
        (b'{"text": "caf\xe9"}', "UTF-8"),
        (b'["a"]', "object"),
        ({"body": TEXT}, "text"),
        ({"text": 3}, "text: should be a string"),
        ({"text": TEXT, "first_in": "page"}, "first_in: Input should be 'sentence' or 'paragraph'"),
        ({"text": TEXT, "hints": {"entities": [{}]}}, "hints: entities[0].name"),
        ({"text": TEXT, "hints": {"\ud800": 1}}, "hints"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_bad_input_gets_one_clear_message(server, body, cause):
    status, answer = server.ask(body)
    assert status == 400 and cause in answer["detail"]


def test_a_misspelt_option_in_the_address_is_refused(server):
    status, answer = server.ask({"text": TEXT}, "/resolve?nominal=true")
    assert status == 400 and "nominal" in answer["detail"]


@pytest.mark.parametrize("path", ["/resolve", "/playground"])
@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer é"}, {"Authorization": TOKEN}])
def test_work_needs_the_token(server, path, headers):
    assert server.ask({"text": TEXT}, path, headers)[0] == 401


def test_health_and_the_description_need_no_token(server):
    assert server.ask(path="/health", headers={})[0] == 200
    paths = server.ask(path="/openapi.json", headers={})[1]["paths"]
    record = paths["/resolve"]["post"]["requestBody"]["content"]["application/json"]
    assert {"text", "hints", "nominals", "first_in", "edits"} <= record["schema"][
        "properties"
    ].keys()
    assert server.ask(record["example"])[0] == 200


def test_a_large_body_is_refused_before_it_is_sent(server):
    assert server.ask(b"", headers=AUTHORISED | {"Content-Length": "50001"})[0] == 413
    assert server.ask(iter([b" " * 30_000] * 2))[0] == 413  # in chunks, with no length


def test_a_full_queue_gets_503(server):
    with server.busy() as long, ThreadPoolExecutor() as threads:
        statuses = [status for status, _ in threads.map(server.ask, [{"text": TEXT}] * 3)]
    assert (long.result()[0], sorted(statuses)) == (200, [200, 503, 503])


def test_a_request_outlives_its_worker(server):
    with server.busy() as answer:
        server.worker().kill()
    assert (answer.result()[0], answer.result()[1]["text"]) == (200, LONG)


def test_sigterm_lets_requests_finish_and_the_log_holds_no_text(command):
    with serving(command) as server:
        worker = server.worker()
        assert server.ask({"text": TEXT}, "/resolve?text=Nora")[0] == 400
        with server.busy() as answer:
            os.killpg(server.process.pid, signal.SIGTERM)  # as service managers do
        assert answer.result()[0] == 200
        assert (server.process.wait(60), server.process.stderr.read()) == (0, "")
        assert not worker.is_running()


def test_a_port_in_use_gets_one_line(server, cli):
    assert "cannot listen on 127.0.0.1" in cli("serve", "--port", server.port, status=1).stderr


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_pages_work_and_ask_nothing_of_others(server):
    home, requests = f"http://127.0.0.1:{server.port}/", []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.goto(home)
        page.get_by_label("Text").fill(f"😀 <b>Hi</b>. {TEXT}")
        page.get_by_role("button").click()
        page.get_by_label("Token").fill(TOKEN)
        page.get_by_role("button").click()
        rewritten = "😀 <b>Hi</b>. Nora Lind left. Nora Lind waved."
        expect(page.locator("#rewritten")).to_have_text(rewritten, timeout=60_000)
        assert page.locator("mark").all_text_contents() == ["Nora Lind"]
        chains = page.frame_locator("iframe")
        chains.locator(".m", has_text="She").click()
        expect(chains.locator(".details")).to_contain_text("%")
        page.get_by_role("link").click()
        page.get_by_text("/health").wait_for()
    assert [url for url in requests if not url.startswith((home, "data:"))] == []
