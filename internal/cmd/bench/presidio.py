"""Reads a JSON list of texts, and prints the CPU seconds that Presidio's default analyzer takes over each."""

import json
import sys
import time

import tldextract
from presidio_analyzer import AnalyzerEngine

# Presidio's check of email addresses would otherwise download a list of domains.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)

ENGINE = AnalyzerEngine()


def seconds(text: str) -> float:
    before = time.process_time()
    ENGINE.analyze(text, language="en")
    return time.process_time() - before


texts: list[str] = json.load(sys.stdin)
seconds(texts[0][:1000])  # the first call compiles patterns
json.dump([seconds(text) for text in texts], sys.stdout)
