import re
from pathlib import Path

ROOT = Path(__file__).parents[3]


def test_the_examples_in_the_manual_run(capsys):
    page = (ROOT / "docs/python.md").read_text()
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert capsys.readouterr().out.startswith(re.findall(r"```text\n(.*?)```", page, re.DOTALL)[0])
