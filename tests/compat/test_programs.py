"""The released host and plugin work with today's library, whether or not they are rebuilt."""

import os
import subprocess

from released import PATIENCE, ReleaseTest

PLUGINS = ("RELEASED_PLUGIN", "CURRENT_PLUGIN")


class Programs(ReleaseTest):
    def test_each_host_works_with_each_plugin(self):
        for host in ("RELEASED_HOST", "CURRENT_HOST"):
            for plugin in PLUGINS:
                with self.subTest(host=host, plugin=plugin):
                    self.use_plugin(plugin)
                    done = subprocess.run([os.environ[host]], cwd=self.root, capture_output=True,
                                          encoding="utf-8", timeout=PATIENCE, check=False)
                    self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_command_runs_each_plugin_to_the_same_world(self):
        for plugin in PLUGINS:
            with self.subTest(plugin):
                self.use_plugin(plugin)
                self.assert_as_released("run", self.json("run", "--ticks", 20, "--dump", "-"))
