#include "common/console.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#ifdef _WIN32
#include <io.h>
#else
#include <signal.h>
#include <unistd.h>
#endif

/* A closed stream is filled with one that takes no writes, or the next file to be opened would get
 * its number. */
static void fill_closed_streams(const char *null_device) {
    int file = open(null_device, O_RDONLY);
    while (file >= 0 && file <= CLI_STANDARD_ERROR) {
        file = open(null_device, O_RDONLY);
    }
    if (file >= 0) {
        close(file);
    }
}

static bool is_capable_terminal(int file) {
    const char *kind = getenv("TERM");
    return uv_guess_handle(file) == UV_TTY && !(kind && strcmp(kind, "dumb") == 0);
}

#ifndef _WIN32

void cli_console_open(void) {
    fill_closed_streams("/dev/null");
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

void cli_console_close(void) {
}

bool cli_console_is_terminal(int file) {
    return is_capable_terminal(file);
}

int cli_console_input_pipe(void) {
    return CLI_STANDARD_INPUT;
}

#else

/* The console belongs to the shell, which keeps what is set on it. */
static UINT found_code_page;
static DWORD found_modes[CLI_STANDARD_ERROR + 1];
static bool takes_escapes[CLI_STANDARD_ERROR + 1];

void cli_console_open(void) {
    fill_closed_streams("NUL");
    for (int file = CLI_STANDARD_INPUT; file <= CLI_STANDARD_ERROR; file++) {
        (void)_setmode(file, _O_BINARY);
    }
    for (int file = CLI_STANDARD_OUTPUT; file <= CLI_STANDARD_ERROR; file++) {
        HANDLE handle = uv_get_osfhandle(file);
        if (GetConsoleMode(handle, &found_modes[file])) {
            takes_escapes[file] =
                SetConsoleMode(handle, found_modes[file] | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
            found_code_page = GetConsoleOutputCP();
        }
    }
    if (found_code_page) {
        (void)SetConsoleOutputCP(CP_UTF8);
    }
}

void cli_console_close(void) {
    for (int file = CLI_STANDARD_ERROR; file >= CLI_STANDARD_OUTPUT; file--) {
        if (takes_escapes[file]) {
            (void)SetConsoleMode(uv_get_osfhandle(file), found_modes[file]);
        }
    }
    if (found_code_page) {
        (void)SetConsoleOutputCP(found_code_page);
    }
}

bool cli_console_is_terminal(int file) {
    return file <= CLI_STANDARD_ERROR && takes_escapes[file] && is_capable_terminal(file);
}

static void copy_input(void *argument) {
    const int *pipe = argument;
    HANDLE from = uv_get_osfhandle(CLI_STANDARD_INPUT);
    HANDLE to = uv_get_osfhandle(pipe[1]);
    char bytes[1 << 16];
    DWORD length = 0;
    /* No bytes are the end, unless they are an empty write to a pipe that is still open. */
    while (ReadFile(from, bytes, sizeof bytes, &length, NULL) &&
           (length > 0 || PeekNamedPipe(from, NULL, 0, NULL, NULL, NULL)) &&
           WriteFile(to, bytes, length, &length, NULL)) {
    }
    close(pipe[1]);
}

/* Only a pipe that was made for it can be polled, so a thread copies the input into one. */
int cli_console_input_pipe(void) {
    static int pipe[2];
    uv_thread_t thread;
    int error = uv_pipe(pipe, UV_NONBLOCK_PIPE, 0);
    error = error ? error : uv_thread_create(&thread, copy_input, pipe);
    return error ? error : pipe[0];
}

#endif
