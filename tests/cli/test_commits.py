"""diff --git sees a commit as a checkout of it would be seen."""

import os
import random
import shutil
import subprocess

from support import DIECAST, ProjectTest

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 2\n"


class Commits(ProjectTest):
    def setUp(self):
        super().setUp()
        self.git("init")

    def git(self, *words, folder=None):
        settings = ("user.name=t", "user.email=t@example.com", "protocol.file.allow=always")
        return subprocess.run(["git", *(word for each in settings for word in ("-c", each)), *words],
                              cwd=folder or self.outside, check=True, capture_output=True, text=True,
                              env={**os.environ, "GIT_CONFIG_GLOBAL": os.devnull})

    def commit(self, folder=None):
        self.git("add", "-A", folder=folder)
        self.git("commit", "--allow-empty", "-m", "all", folder=folder)

    def changed(self, *words, **options):
        diff = self.json("diff", "--format=json", "--git=HEAD", *words, **options)
        return [change["name"] for change in diff["changes"]]

    def patch(self, file, **operator):
        (name, amount), = operator.items()
        self.write(file, {"patch": "Orc", "components": {"Health": {"max": {f"${name}": amount}}}})

    def test_a_hook_of_a_linked_worktree(self):
        self.commit()
        self.git("worktree", "add", "tree")
        hook = self.outside / ".git/hooks/pre-commit"
        hook.parent.mkdir(exist_ok=True)
        hook.write_text(f'#!/bin/sh\n"{DIECAST}" diff --git HEAD game\n'
                        f'cd game && "{DIECAST}" diff --git HEAD\n')
        hook.chmod(0o755)
        self.patch("../tree/game/prefabs/p.json", add=1)
        output = self.git("commit", "--allow-empty", "-m", "x", folder=self.outside / "tree").stderr
        self.assertEqual(output.count("Orc: Health.max 80 -> 81\n"), 2, output)

    def test_a_repository_that_only_the_environment_names(self):
        self.commit()
        (self.outside / ".git").rename(self.outside / "store")
        self.patch("prefabs/p.json", add=1)
        for cwd, folder, names in ((self.root, ".", {"GIT_DIR": "../store", "GIT_WORK_TREE": ".."}),
                                   (self.outside, "game", {"GIT_DIR": "store"})):
            self.assertEqual(self.changed(folder, cwd=cwd, env={**os.environ, **names}),
                             ["Health.current", "Health.max"])

    def test_a_clean_tree_has_no_changes_whatever_its_links(self):
        folders = ["prefabs/b", "prefabs/m", "prefabs/m/n", "prefabs/y", "more", "../far", "../far/z"]
        for seed in range(8):
            choice = random.Random(seed).choice
            for link in [file for file in self.outside.rglob("*") if file.is_symlink()]:
                link.unlink()
            self.manifest(prefabs=choice([["prefabs"], ["more", "prefabs"], ["prefabs", "prefabs/m"]]))
            for folder in folders:  # many are identical, and their order shows in the value
                self.patch(f"{folder}/p.json", **choice([{"add": 1}, {"mul": 2}]))
            for name in "aclxz":
                link, target = self.root / choice(folders) / f"{name}{seed}", self.root / choice(folders)
                link.symlink_to(choice([target, os.path.relpath(target, link.parent)]))
            self.commit()
            self.assertEqual(self.changed(), [], seed)

    def test_what_is_outside_the_repository_is_read_as_it_is(self):
        (self.outside / ".git").rename(self.root / ".git")
        self.patch("../named/p.json", add=1)
        self.patch("../linked/p.json", mul=2)
        self.manifest(prefabs=["prefabs", "../named"])
        (self.root / "prefabs/link").symlink_to("../../linked")
        self.commit(self.root)
        self.assertEqual(self.changed(), [])

    def test_a_submodule_is_read_at_the_commit_that_was_recorded(self):
        pack = self.root / "prefabs/pack"
        self.patch("prefabs/pack/deep/p.json", add=1)
        self.git("init", folder=pack)
        self.commit(pack)
        self.commit()
        self.assertEqual(self.changed(), [])
        self.patch("prefabs/pack/deep/p.json", add=2)
        self.commit(pack)
        hooked = {**os.environ, "GIT_DIR": str(self.outside / ".git")}
        self.assertIn("Health.max 81 -> 82", self.diecast("diff", "--git=HEAD", env=hooked).stdout)
        shutil.rmtree(pack / ".git")
        self.assertIn("submodule", self.diecast("diff", "--git=HEAD", status=1).stderr)
        shutil.rmtree(pack / "deep")  # as it is until it is checked out
        self.assertEqual(self.changed(), [])

    def test_an_lfs_pointer_is_filtered_or_named(self):
        self.write("prefabs/p.json", POINTER)
        self.write(".gitattributes", "p.json filter=lfs\n")
        self.git("config", "filter.lfs.process", "")
        self.git("config", "filter.lfs.clean", "cat")
        self.commit()
        self.assertRegex(self.diecast("validate", status=1).stdout, r"LFS.*\[unreadable-file\]")
        self.patch("prefabs/p.json", add=1)
        self.git("config", "filter.lfs.smudge", "cat")
        self.assertRegex(self.diecast("diff", "--git=HEAD", status=1).stderr,
                         r"LFS.*\[unreadable-file\]")
        self.git("config", "--unset", "filter.lfs.process")
        self.git("config", "filter.lfs.smudge", f"cat '{self.root}/prefabs/p.json'")
        self.assertEqual(self.changed(env={**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}), [])

    def test_a_lost_object_does_not_pass_for_a_missing_file(self):
        self.commit()
        blob = self.git("rev-parse", "HEAD:game/manifest.json").stdout.strip()
        (self.outside / ".git/objects" / blob[:2] / blob[2:]).unlink()
        self.assertIn("manifest.json", self.diecast("diff", "--git=HEAD", status=1).stderr)
