"""`barlang play` as a process on a pseudo-terminal."""

import fcntl
import os
import pty
import select
import subprocess
import sys
import termios

PLAY = [sys.executable, "-m", "barlang", "play"]
PATIENCE = 60


class Pty:
    def __init__(self, command, **variables):
        self.keyboard, own = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        self.process = subprocess.Popen(
            command,
            stdin=own,
            stdout=own,
            stderr=own,
            env=environment,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(own)
        self.screen = b""

    def until(self, text):
        start = len(self.screen)
        while text.encode() not in self.screen[start:]:
            assert select.select([self.keyboard], [], [], PATIENCE)[0], self.screen
            self.screen += os.read(self.keyboard, 4096)

    def type(self, keys):
        os.write(self.keyboard, keys)

    def close(self):
        self.process.kill()
        self.process.wait()
