"""The Preferences, Shortcuts and About windows, by keyboard."""
import unittest

from desktop import EXAMPLE, Desktop


def open_preferences(desktop, page_key):
    desktop.launch().key("ctrl+comma")
    dialog = desktop.window("Preferences")
    dialog.key(page_key)
    return dialog


class Preferences(unittest.TestCase):
    def test_display_options(self):
        with Desktop() as desktop:
            dialog = open_preferences(desktop, "alt+d")
            dialog.key("alt+p", "alt+y", "Down", "Down", "Return")
            self.assertEqual(desktop.setting("percent"), "false")
            self.assertEqual(desktop.setting("color-scheme"), "'dark'")
            self.assertIsNone(desktop.setting("short-names"))

    def test_events_are_checked_added_replaced_and_removed(self):
        with Desktop(settings={"derived-events": "['<b>&broken']"}) as desktop:
            dialog = open_preferences(desktop, "alt+e")

            def enter(definition):
                dialog.key("alt+n", "ctrl+a")
                dialog.type(definition)
                dialog.key("Return")
                return desktop.setting("derived-events")

            self.assertEqual(enter("Miss = D1mr /"), "['<b>&broken']")
            self.assertEqual(enter("Miss = D1mr / Dr"), "['<b>&broken', 'Miss = D1mr / Dr']")
            self.assertEqual(enter("Miss = Bcm / Bc"), "['<b>&broken', 'Miss = Bcm / Bc']")
            dialog.key("shift+Tab", "Return")
            self.assertEqual(desktop.setting("derived-events"), "['<b>&broken']")

    def test_an_event_defined_from_the_chooser_can_be_shown(self):
        with Desktop() as desktop:
            window = desktop.launch(*EXAMPLE)
            window.activate("app.define-event")
            dialog = desktop.window("Preferences")
            dialog.type("Work = Ir + 10 Bcm")
            dialog.key("Return", "Escape")
            window.activate("win.event", "'Work'")
            self.assertEqual(window.state("win.event"), "'Work'")

    def test_folders_and_mappings(self):
        with Desktop() as desktop:
            folder = desktop.write("R&D <src>/till.c", "").parent
            dialog = open_preferences(desktop, "alt+s")
            dialog.key("alt+a")
            desktop.choose_file(folder, "Add Source Folder")
            self.assertEqual(desktop.setting("source-dirs"), f"['{folder}']")

            dialog.key("alt+p")
            dialog.type("/var/www")
            dialog.key("Return")
            desktop.choose_file(folder, "Map to Folder")
            self.assertEqual(desktop.setting("path-mappings"), f"[('/var/www', '{folder}')]")

    def test_only_a_whole_editor_command_is_stored(self):
        with Desktop() as desktop:
            dialog = open_preferences(desktop, "alt+s")
            dialog.key("alt+c")
            dialog.type('gvim "+%l')
            self.assertEqual(desktop.setting("editor-command"), "'gvim '")
            dialog.type('" %f')
            self.assertEqual(desktop.setting("editor-command"), "'gvim \"+%l\" %f'")
            dialog.key("ctrl+a", "BackSpace")
            self.assertIsNone(desktop.setting("editor-command"))


class Dialogs(unittest.TestCase):
    def test_each_opens_and_closes(self):
        with Desktop() as desktop:
            window = desktop.launch(*EXAMPLE)
            for action, title in [("app.preferences", "Preferences"),
                                  ("app.shortcuts", "Shortcuts"), ("app.about", "About")]:
                window.activate(action)
                dialog = desktop.window(title)
                dialog.key("Escape")
                dialog.wait_until_closed()
            window.quit()
