"""quoth in a real pseudo-terminal."""

import io
import os
import sys

import pexpect

DOWN, ENTER, CTRL_C = "\x1b[B", "\r", "\x03"


class Terminal:
    def __init__(self, *arguments, columns=100, **variables):
        environment = os.environ | {"TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1"} | variables
        for name in ("COLUMNS", "LINES"):  # Set in parallel runs, where they would overrule the terminal's size.
            environment.pop(name, None)
        command = [sys.executable, ["-m", "quoth", *map(str, arguments)]]
        self._child = pexpect.spawn(*command, env=environment, encoding="utf-8", timeout=120, dimensions=(40, columns))
        self._child.logfile_read = self._log = io.StringIO()

    @property
    def output(self):
        return self._log.getvalue()

    def see(self, *texts):
        for text in texts:
            self._child.expect_exact(text)

    def press(self, keys):
        self._child.send(keys)

    def enter(self, prompt, text=""):
        self.see(prompt)
        self.press(text + ENTER)

    def choose(self, label, place=0):
        """Waits for the list that holds `label`, and takes the entry so many rows down."""
        self.enter(label, DOWN * place)

    def exit_status(self):
        self._child.expect(pexpect.EOF)
        self._child.close()
        return self._child.exitstatus

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._child.close(force=True)
        assert "Traceback" not in self.output, self.output
        assert "bug in quoth" not in self.output, self.output
