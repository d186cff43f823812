/* VS Code's settings for a project. */
#ifndef CLI_EDITOR_SETTINGS_H
#define CLI_EDITOR_SETTINGS_H

/* The text of .vscode/settings.json for the project in a folder. The caller frees it. */
char *cli_editor_settings(const char *project);

#endif
