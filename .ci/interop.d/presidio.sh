#!/usr/bin/env bash
# Runs userhook against the real presidio-analyzer, with spaCy's small English and German models.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/" ./userhook
python3 -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet presidio-analyzer==2.2.366 'spacy==3.8.*'
# The models are not on PyPI. spaCy downloads them from GitHub, and conda-forge has them too.
if command -v micromamba >/dev/null; then
	micromamba create --quiet --yes --no-deps --prefix "$work/models" --channel conda-forge spacy-model-{en_core_web_sm,de_core_news_sm}=3.8
	PYTHONPATH=$(dirname "$(find "$work/models" -type d -name en_core_web_sm)")
	export PYTHONPATH
else
	"$work/venv/bin/python" -m spacy download en_core_web_sm
	"$work/venv/bin/python" -m spacy download de_core_news_sm
fi
USERHOOK=$work/userhook "$work/venv/bin/python" .ci/interop.d/presidio_test.py --verbose
