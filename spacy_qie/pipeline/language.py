"""spaCy's Chinese, which starts no processes where they could only slow it down."""

from collections.abc import Iterable
from typing import Any

from spacy.lang.zh import Chinese as SpacyChinese
from spacy.language import Language

from ..files.pipelines import COMPONENTS
from .tokenizer import CprTokenizer


class Chinese(SpacyChinese):
    def pipe(
        self, texts: Any, *, disable: Iterable[str] = (), n_process: int = 1, **options: Any
    ) -> Any:
        """Receiving a Doc from a worker takes several times as long as our components make one."""
        disable = disable if isinstance(disable, str) else list(disable)
        if n_process != 1 and self._is_all_ours(disable):
            n_process = 1
        return super().pipe(texts, disable=disable, n_process=n_process, **options)

    def _is_all_ours(self, disable: str | list[str]) -> bool:
        running = (name for name in self.pipe_names if name not in disable)
        factories = {self.get_pipe_meta(name).factory for name in running}
        return isinstance(self.tokenizer, CprTokenizer) and factories <= set(COMPONENTS)


def spare_processes(nlp: Language) -> Language:
    """For `[nlp.after_creation]`, since `before_creation` accepts no subclass."""
    if type(nlp) is SpacyChinese:
        nlp.__class__ = Chinese
    return nlp
