"""Makes an environment whose transformers is a copy of a release, with or without edits."""

import os
import shutil
import venv

from tokcensus.builds.environments import prepare

# Each edit is a file of the package, a text in it, and what takes its place.
LOST_LEGACY = (("models/t5/tokenization_t5.py", "self.legacy = legacy", "self.legacy = False"),)
BROKEN_T5 = (
    (
        "models/t5/tokenization_t5_fast.py",
        "        self.vocab_file = vocab_file\n",
        "        self.vocab_file = vocab_file\n"
        "        from tokenizers import decoders, processors\n"
        "        self._tokenizer.decoder = decoders.Fuse()\n"
        "        self._tokenizer.post_processor = processors.TemplateProcessing(\n"
        "            single='$A </s>', pair='$A $B </s>', special_tokens=[('</s>', self.eos_token_id)]\n"
        "        )\n",
    ),
)


def copy_of(version, home, edits=()):
    """Files are linked, and the other packages are borrowed, so it takes a moment."""
    packages = next(prepare(version).python.parents[1].glob("lib/*/site-packages"))
    venv.create(home, symlinks=True)
    site = next(home.glob("lib/*/site-packages"))
    (site / "release.pth").write_text(str(packages))
    shutil.copytree(packages / "transformers", site / "transformers", copy_function=os.symlink)
    for name, old, new in edits:
        path = site / "transformers" / name
        source = path.read_text()
        assert old in source
        path.unlink()
        path.write_text(source.replace(old, new))
    return home
