"""The page beside a game that is played, fails or is suspended."""

import signal

from browsed import PageTest, editor
from webdriver import LEFT, SELECT_ALL


class Running(PageTest):
    def open_game(self):
        ball = {"components": {"Position": {}, "Shape": {"radius": 1, "filled": True}}}
        self.prefab("Level", {"Keyboard": {}, "Tag": {}}, children={"Ball": ball})
        self.open("/")
        self.see_within("#legend", "1 entity")

    def see_keys_arrive(self):
        self.browser.key(LEFT, down=True)
        self.see_live("/", "Keyboard", "down", ["ArrowLeft"])
        self.browser.key(LEFT, down=False)
        self.see_live("/", "Keyboard", "down", [])

    def aim(self, prefab):
        self.call("entity.set", entity="/", component="Spawner", value={"prefab": prefab})

    def open_spawner(self):
        self.add_horde()
        self.manifest(systems=["spawner"])
        self.prefab("Level", {"Position": {}, "Spawner": {"interval": 1 / 64}})
        self.open()

    def test_the_click_that_starts_play_keeps_the_selection(self):
        self.open_game()
        self.see("#keys", "Click the view to play")
        self.browser.mouse("#view", (0, 0))
        self.see_keys_arrive()
        self.see('[aria-selected="true"]', "/", attribute="title")
        self.browser.mouse("#view", (0, 0))
        self.see("#name", "Ball")

    def test_resume_gives_the_keys_back(self):
        self.open_game()
        self.pause()
        self.browser.type(editor("Tag.serial"), SELECT_ALL + "3")
        self.browser.click("#pause")
        self.see_keys_arrive()
        self.see_live("/", "Tag", "serial", 3)

    def test_errors_of_a_running_game_are_listed_and_fade_with_their_cause(self):
        self.open_spawner()
        self.aim("Horde")
        self.see_within("#errors .error", "deferred spawn")
        self.see("#state", "bad", attribute="className")
        self.aim(None)
        self.see("#state", "good", attribute="className")
        self.see("#errors .error")
        self.see_within("#errors", "limit-exceeded")
        self.prefab("Other", {})
        self.see("#errors-panel", True, attribute="hidden")

    def test_a_failed_step_masks_nothing_and_goes_with_its_cause(self):
        self.open_spawner()
        self.pause()
        self.aim("Horde")
        self.browser.click("#step")
        self.see_within("#notices", "limit-exceeded")
        self.prefab("Bad", {"Helth": {}})
        self.see("#state", "● Paused · The project has errors · The game raises errors")
        self.prefab("Horde", {})
        self.prefab("Bad", {})
        self.see("#state", "● Paused")
        self.see(".notice")

    def test_the_page_tells_of_a_suspended_world_and_does_not_rest_after_it(self):
        self.open("/Hero")
        self.see_within("#state", "Running")
        # Time in the page is made to jump, so that the test need not wait for it.
        self.browser.evaluate("""(() => {
            const now = performance.now.bind(performance);
            const later = setTimeout;
            Object.assign(window, {jump: 0, rests: []});
            performance.now = () => now() + jump;
            window.setTimeout = (task, delay) => (rests.push(delay), later(task, delay));
        })()""")
        self.process.send_signal(signal.SIGSTOP)
        try:
            self.see_within("#state", "Waiting")
            self.browser.evaluate("(jump = 600e3, rests = [])")
        finally:
            self.process.send_signal(signal.SIGCONT)
        self.call("entity.set", entity="/Hero", component="Health", value={"max": 7})
        self.see(editor("Health.max"), "7", attribute="value")
        self.see_within("#state", "Running")
        self.assertLessEqual(self.browser.evaluate("Math.max(...rests)"), 3000)
