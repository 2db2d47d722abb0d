"""Single keys from a terminal. Keys typed ahead, Ctrl-C among them, arrive in order."""

import codecs
import os
import select
import sys
import termios
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from kb.cli.output import printable

ESCAPE, LEFT, RIGHT, INTERRUPT = "escape", "left", "right", "interrupt"
_SEQUENCE_WAIT = 0.05  # seconds; a lone Esc is followed by nothing


class Keyboard:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._decoder = codecs.getincrementaldecoder(sys.stdin.encoding or "utf-8")("ignore")

    def waiting(self, seconds: float = 0) -> bool:
        """Whether a key has been pressed and not yet read."""
        return bool(select.select([self._descriptor], [], [], seconds)[0])

    def key(self) -> str:
        """One character, or the name of a special key. Unknown special keys give nothing."""
        character = self._character()
        if character in ("", "\x03", "\x04"):
            return INTERRUPT
        if character != "\x1b":
            return character
        if not self.waiting(_SEQUENCE_WAIT):
            return ESCAPE
        # The Up key sends Esc [ A, whose last letter must not pass for an answer.
        if self._character() not in ("[", "O"):
            return ""
        while (last := self._character()) and not "@" <= last <= "~":
            pass
        return {"D": LEFT, "C": RIGHT}.get(last, "")

    def line(self, prompt: str) -> str:
        """A line of text, empty after Esc or Ctrl-C."""
        text = ""
        while True:
            print(f"\r\x1b[K{printable(prompt + text)}", end="", flush=True)
            key = self.key()
            if key in ("\r", "\n", ESCAPE, INTERRUPT):
                print()
                return text if key in ("\r", "\n") else ""
            if key in ("\x7f", "\b"):
                text = text[:-1]
            elif key == "\x15":  # Ctrl-U
                text = ""
            elif len(key) == 1 and key >= " ":
                text += key

    def _character(self) -> str:
        with suppress(OSError):  # a terminal that was closed
            while byte := os.read(self._descriptor, 1):
                if character := self._decoder.decode(byte):
                    return character
        return ""


@contextmanager
def keyboard() -> Iterator[Keyboard]:
    """Take keys from standard input as they are pressed."""
    descriptor = sys.stdin.fileno()
    before, mode = termios.tcgetattr(descriptor), termios.tcgetattr(descriptor)
    # As a signal, Ctrl-C would make the terminal drop the keys that wait before it.
    mode[3] &= ~(termios.ICANON | termios.ECHO | termios.ISIG)
    mode[6][termios.VMIN], mode[6][termios.VTIME] = 1, 0
    termios.tcsetattr(descriptor, termios.TCSANOW, mode)
    try:
        yield Keyboard(descriptor)
    finally:
        with suppress(termios.error):
            termios.tcsetattr(descriptor, termios.TCSANOW, before)
