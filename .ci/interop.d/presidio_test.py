"""Checks find: {presidio: URL} against the real analyzer. PyPI's package has no server, so a small one stands before it."""

import base64
import json
import os
import re
import subprocess
import tempfile
import threading
import unittest
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import tldextract
from presidio_analyzer import AnalyzerEngine, AnalyzerRequest, BatchAnalyzerEngine
from presidio_analyzer.nlp_engine import NlpEngineProvider

# Presidio's check of email addresses would otherwise download a list of domains.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)

MODELS = {"en": "en_core_web_sm", "de": "de_core_news_sm"}
NLP = {"nlp_engine_name": "spacy", "models": [{"lang_code": code, "model_name": name} for code, name in MODELS.items()]}
ENGINE = AnalyzerEngine(nlp_engine=NlpEngineProvider(nlp_configuration=NLP).create_engine(), supported_languages=list(MODELS))
USERHOOK = os.environ["USERHOOK"]
ENV = {name: value for name, value in os.environ.items() if not name.startswith(("MCPHOOK_", "FC_"))}


class Analyzer(BaseHTTPRequestHandler):
    batches: list[list[str]] = []

    def do_GET(self) -> None:
        self.answer(200, json.dumps(ENGINE.get_supported_entities(self.path.removeprefix("/supportedentities?language="))))

    def do_POST(self) -> None:
        asked = AnalyzerRequest(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.batches.append(asked.text)
        try:
            lists = BatchAnalyzerEngine(ENGINE).analyze_iterator(
                asked.text, asked.language, entities=asked.entities, score_threshold=asked.score_threshold
            )
            self.answer(200, json.dumps([[found.to_dict() for found in each] for each in lists], default=vars))
        except (KeyError, ValueError):
            self.answer(500, "{}")

    def answer(self, status: int, body: str) -> None:
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_: str) -> None:
        pass


SERVER = HTTPServer(("127.0.0.1", 0), Analyzer)
threading.Thread(target=SERVER.serve_forever, daemon=True).start()
URL = f"http://127.0.0.1:{SERVER.server_port}"


class Presidio(unittest.TestCase):
    def rules(self, **options: str | float | list[str]) -> str:
        rule = {"path": "$..body", "find": {"presidio": URL, "timeout": "1m", **options}, "with": "hide"}
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "rules.json")
        path.write_text(json.dumps({"rules": {"mask": [rule, {"find": "repeated"}]}}))
        return f"--rules={path}"

    def mask(self, reply: str, rules: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([USERHOOK, "mask", rules], input=reply, capture_output=True, encoding="utf-8", env=ENV)

    def test_offsets_count_characters(self) -> None:
        reply = {"body": "👋🏽 Grüße aus der Küche! Gestern hat Jürgen Müller angerufen.", "file": "Jürgen Müller.pdf"}
        for escaped in (False, True):
            masked = self.mask(json.dumps(reply, ensure_ascii=escaped), self.rules(language="de", entities=["PERSON"]))
            want = json.loads(json.dumps(reply, ensure_ascii=False).replace("Jürgen Müller", "VALUE_HIDDEN"))
            self.assertEqual(json.loads(masked.stdout), want)

    def test_overlapping_findings_get_one_mask(self) -> None:
        masked = self.mask('{"body": "写信给 ann.lee@example.org please"}', self.rules(entities=["EMAIL_ADDRESS", "URL"]))
        self.assertEqual(json.loads(masked.stdout), {"body": "写信给 VALUE_HIDDEN please"})

    def test_threshold(self) -> None:
        reply = '{"body": "parcel 123456789012"}'
        self.assertNotIn("123456789012", self.mask(reply, self.rules(entities=["US_BANK_NUMBER"])).stdout)
        self.assertIn("123456789012", self.mask(reply, self.rules(entities=["US_BANK_NUMBER"], threshold=0.4)).stdout)

    def test_a_reply_is_one_request_with_only_the_selected_text(self) -> None:
        Analyzer.batches.clear()
        rows = [{"id": f"row {n}", "body": f"Ask Susan Miller about item {n % 10}."} for n in range(50)]
        masked = self.mask(json.dumps(rows), self.rules()).stdout
        self.assertEqual((masked.count("Ask VALUE_HIDDEN about"), masked.count("Susan")), (50, 0))
        self.assertEqual(Analyzer.batches, [[row["body"] for row in rows[:10]]])

    def test_a_misspelt_entity_fails(self) -> None:
        masked = self.mask('{"body": "call 212-555-0147"}', self.rules(entities=["PERSON", "PHONE"]))
        self.assertEqual((masked.returncode, masked.stdout), (1, ""))
        self.assertIn("no entity PHONE", masked.stderr)

    def test_the_hook_withholds_a_reply_that_the_analyzer_refuses(self) -> None:
        command = [USERHOOK, "serve", "--listen=127.0.0.1:0", self.rules(language="fr")]
        hook = self.enterContext(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=ENV))
        self.addCleanup(hook.kill)
        url = next(match[1] for line in hook.stderr or () if (match := re.search(r'is listening" url=(\S+)', line)))
        call = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read"}}'
        reply = '{"jsonrpc":"2.0","id":1,"result":{"content":[],"structuredContent":{"body":"Merci, Claire Dupont"}}}'
        payload = {
            "event": "POST_CALL_TOOL",
            "request": {"body": base64.b64encode(call.encode()).decode()},
            "response": {"body": base64.b64encode(reply.encode()).decode(), "status_code": 200},
        }
        with urllib.request.urlopen(url, json.dumps(payload).encode()) as answer:
            delivered = base64.b64decode(json.load(answer)["response"]["body"]).decode()
        self.assertRegex(delivered, '"error"|"isError":true')
        self.assertNotIn("Claire", delivered)


if __name__ == "__main__":
    unittest.main()
