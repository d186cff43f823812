"""What the command writes is whole, or the old file stays."""

import fcntl
import json
import os
import resource
import signal
import stat
import subprocess
import time
import unittest

from support import PATIENCE, ProjectTest

WRITERS = (("run", "--ticks=1", "--dump"), ("export", "header", "--output"), ("test", "--junit"))
SAVE = ("run", "--ticks=1", "--save")


def room_for(size):
    """Options under which no file grows past `size` bytes, as on a disk that fills up."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


class Outputs(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("scenarios/s.json", {"steps": [{"tick": 1}]})
        self.folder = self.outside / "out"
        self.folder.mkdir()
        self.file = self.folder / "file"

    def test_a_full_disk_leaves_the_old_file_and_nothing_else(self):
        self.file.write_text("old")
        for words in (*WRITERS, SAVE):
            self.diecast(*words, self.file, status=1, **room_for(100))
            self.assertEqual((os.listdir(self.folder), self.file.read_text()), (["file"], "old"))

    def test_a_link_and_the_permissions_stay(self):
        (self.root / "link").symlink_to(self.file)
        for words in (*WRITERS, SAVE):
            self.file.write_text("old")
            self.file.chmod(0o666)
            self.diecast(*words, "link", umask=0o077)
            self.assertNotEqual(self.file.read_text(), "old")
            self.assertEqual(stat.S_IMODE(self.file.stat().st_mode), 0o666)

    @unittest.skipIf(os.geteuid() == 0, "root may write to any file")
    def test_a_read_only_file_is_refused(self):
        self.file.write_text("old")
        self.file.chmod(0o444)
        for words in WRITERS:
            self.assertIn("[unwritable-file]", self.diecast(*words, self.file, status=1).stderr)
            self.assertEqual(self.file.read_text(), "old")

    def test_devices_and_pipes_are_written_to(self):
        os.mkfifo(self.file)
        for words, sign in zip(WRITERS, ('"entities"', "typedef", "<testsuites>")):
            self.assertIn(sign, self.diecast(*words, "/dev/stdout").stdout)
            self.diecast(*words, os.devnull)
            writer = self.start(*words, self.file)
            self.assertIn(sign, self.file.read_text())
            self.assertEqual(writer.wait(PATIENCE), 0)

    def test_a_file_that_is_held_open_is_not_replaced(self):
        self.file.write_text("before\n")
        with self.file.open("a+") as held:
            self.diecast(*WRITERS[0], "/dev/stdout", stdout=held)
            self.assertRegex(self.file.read_text(), r'^before\n\{"tick":1')
            self.diecast(*WRITERS[0], f"/dev/fd/{held.fileno()}", pass_fds=[held.fileno()])
            held.seek(0)
            self.assertEqual(json.load(held)["tick"], 1)

    def test_only_the_temporary_files_of_dead_writers_are_cleared(self):
        with subprocess.Popen(["true"]) as dead:
            pass
        stale = [f".diecast-{dead.pid}-1f.tmp", f".diecast-{os.getpid()}-2f.tmp"]
        kept = [f".diecast-{dead.pid}-3f.tmp", f".diecast-{os.getpid()}-4f.tmp",
                f".diecast-{dead.pid}-notes.tmp", "file"]
        for words in (*WRITERS, SAVE):
            for name in stale + kept:
                (self.folder / name).write_text("half")
            os.utime(self.folder / stale[1], (0, 0))
            with (self.folder / kept[0]).open() as held:
                fcntl.flock(held, fcntl.LOCK_EX)  # as a writer in another container does
                self.diecast(*words, self.file)
            self.assertCountEqual(os.listdir(self.folder), kept)

    def test_an_endless_run_refuses_a_bad_output_at_its_start(self):
        for option, code in (("--save", "[invalid-save]"), ("--dump", "[unwritable-file]")):
            for path in ("no/such", "prefabs", "manifest.json/below"):
                self.assertIn(code, self.diecast("run", option, path, status=1).stderr)
            self.assertIn(code, self.diecast("run", option, "new", status=1, **room_for(0)).stderr)

    def test_a_second_init_finishes_one_that_failed(self):
        def contents(name):
            folder = self.outside / name
            return {file.relative_to(folder): file.read_bytes()
                    for file in folder.rglob("*") if file.is_file()}

        self.diecast("init", "../whole/game")
        whole = contents("whole")
        for size in {len(text) - 1 for text in whole.values()}:
            self.diecast("init", f"../{size}/game", status=1, **room_for(size))
            self.diecast("init", f"../{size}/game")
            self.assertEqual(contents(str(size)), whole)


class Signals(ProjectTest):
    def test_a_hangup_saves_even_if_it_comes_twice(self):
        run = self.start("run", "--watch", "--save=../save")
        run.log.until("Loaded")
        run.send_signal(signal.SIGHUP)
        run.send_signal(signal.SIGHUP)
        self.assertEqual(run.wait(PATIENCE), 0)
        self.diecast("run", "--load=../save", "--ticks=1")

    def test_a_hangup_that_was_ignored_stays_so(self):
        self.addCleanup(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_IGN))
        run = self.start("run", "--watch")
        run.log.until("Loaded")
        run.send_signal(signal.SIGHUP)
        self.prefab("Fresh", {})
        run.log.until("Reloaded")

    def test_a_signal_ends_a_load_and_leaves_the_save(self):
        source = self.outside / "stuck.c"
        source.write_text('#include <unistd.h>\n__attribute__((constructor)) void stick(void) {'
                          'write(2, "stuck\\n", 6); for (;;) pause(); }')
        subprocess.run(["cc", "-w", "-shared", "-fPIC", source, "-o", self.root / "stuck.so"],
                       check=True)
        self.manifest(plugins=["stuck"])
        self.write("../save", "old")
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            run = self.start("run", "--save=../save")
            run.log.until("stuck")
            run.send_signal(number)
            self.assertEqual(run.wait(PATIENCE), 0)
            self.assertEqual((self.outside / "save").read_text(), "old")

    def test_a_later_interrupt_ends_a_run_that_cannot_finish(self):
        os.mkfifo(self.outside / "unread")
        run = self.start("run", "--watch", "--save=../save", "--dump=../unread")
        run.log.until("Loaded")
        for _ in range(PATIENCE * 10):
            run.send_signal(signal.SIGINT)
            time.sleep(0.1)
            if run.poll() is not None:
                break
        self.assertEqual(run.poll(), 1)
        self.diecast("run", "--load=../save", "--ticks=1")
