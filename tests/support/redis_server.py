import shutil
import subprocess
from pathlib import Path

import pytest
import redis

from tests.support.waiting import free_port, wait_until

CONFIGURATION = Path(__file__).parents[2] / "deploy" / "redis.conf"


def require_redis_server():
    return shutil.which("redis-server") or pytest.skip("redis-server is not installed")


def answers(url):
    try:
        with redis.Redis.from_url(url) as client:
            return client.ping()
    except (redis.ConnectionError, redis.TimeoutError):
        return False


class RedisServer:
    """A real server on a free port, with the configuration that is shipped."""

    def __init__(self, folder, *options):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        folder.mkdir(parents=True, exist_ok=True)
        self.command = [require_redis_server(), CONFIGURATION, "--port", str(self.port)]
        self.command += ["--dir", folder, *options]
        self.process = None

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL)
        wait_until(lambda: answers(self.url), "redis-server")
        self.client = redis.Redis.from_url(self.url, protocol=2)
        return self

    def kill(self):
        self.client.close()
        self.process.kill()
        self.process.wait()
