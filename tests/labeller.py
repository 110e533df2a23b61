"""Stands in for the embedded model, so that a test can say what each span means."""

from scripted import finish

from thinkact.core.steps import usage
from thinkact.models.base import Model, Reply, Verdict

_DEFAULTS = ("none", "", "just a fact", "just mentioned", "a current cost", "still wanted", "suggestions")


class Labeller(Model):
    """`meanings` maps a span to its label, or to odds. For a wish, it maps a word to [topic, way]."""

    embedded = True
    window = 8192

    def __init__(self, meanings=None, words=None, purpose="suggestions"):
        self.meanings, self.words, self.purpose, self.grammars = meanings or {}, words, purpose, []

    def classify(self, instruction, examples, text, labels):
        names = {label.strip(", \n"): label for label in labels}
        odds = self._meaning(text)
        odds = {odds: 1} if isinstance(odds, str) else odds
        odds = {
            names[n]: share for n in names for meant, share in odds.items() if n and meant in (n, f"{n} on")
        }
        if "a limit" in names and str(self._meaning(text)).startswith("a limit"):
            odds = {names["a limit"]: 1}
        odds = odds or {names[next(name for name in _DEFAULTS if name in names)]: 1}
        return Verdict(dict(sorted(odds.items(), key=lambda pair: -pair[1])), usage(1))

    def _meaning(self, text):
        if text.endswith("It asks for"):
            return self.purpose
        if text.endswith('" This is'):
            return "a wish"
        if '" Topic:' in text or text.endswith("they would choose"):
            lists = (m for words, m in self.meanings.items() if isinstance(m, list) and words in text)
            return next(lists, [{}])[0 if "Topic:" in text else -1]
        ends = ((f'" {words} is', f'wish "{words}" is') for words in self.meanings)
        found = (m for end, m in zip(ends, self.meanings.values(), strict=True) if text.endswith(end))
        return next((meaning for meaning in found if not isinstance(meaning, list)), {})

    def ask(self, messages, grammar=None, **_):
        self.grammars.append(grammar)
        pick = messages[-1][1].split("best first:\\n")[1].split(":")[0]
        return Reply(finish((self.words or "PICK suits you.").replace("PICK", pick)), usage(1))
