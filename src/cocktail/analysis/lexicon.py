from pathlib import Path
def given_names():
    return dict(l.split() for l in (Path(__file__).parent.parent/"data/words/given-names.txt").read_text().splitlines() if l[0]!="#")
