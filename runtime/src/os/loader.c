/* This calls the system itself, since uv_dlopen binds lazily: a missing symbol would then end the
 * process at its first call. On Windows it shows a dialogue for a bad file. */
#include "os/loader.h"

#include <stdio.h>
#include <string.h>

#ifndef _WIN32

#include "os/elf.h"

#include <dlfcn.h>

bool dc__loader_prepare(char *bytes, size_t length) {
    if (!dc__elf_is_whole(bytes, length)) {
        return false;
    }
    dc__elf_weaken_unique_symbols(bytes);
    return true;
}

/* The loader's complaint, less the copy's name, which means nothing to anyone. */
static const char *complaint(const char *path) {
    const char *text = dlerror();
    const size_t length = strlen(path);
    if (!text) {
        return "the loader refused it";
    }
    return strncmp(text, path, length) == 0 ? text + length + strspn(text + length, ": ") : text;
}

void *dc__loader_open(const char *path, char *reason, size_t reason_size) {
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle) {
        (void)snprintf(reason, reason_size, "%s", complaint(path));
    }
    return handle;
}

void *dc__loader_symbol(void *handle, const char *name) {
    return dlsym(handle, name);
}

void dc__loader_close(void *handle) {
    (void)dlclose(handle);
}

#else

#include "os/pe.h"

#include <windows.h>

enum {
    LONGEST_PATH = 4096
};

bool dc__loader_prepare(char *bytes, size_t length) {
    return dc__pe_is_whole(bytes, length);
}

/* A plugin calls diecast.dll. Beside the static library, that would be a second Diecast. */
static bool is_in_the_dll(void) {
    static const char HERE = 0;
    HMODULE module = NULL;
    return GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                  GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                              &HERE, &module) &&
           module == GetModuleHandleW(L"diecast.dll");
}

static const char *complaint(DWORD error) {
    switch (error) {
    case ERROR_MOD_NOT_FOUND:
        return "a DLL that it needs is neither beside the program nor on the PATH";
    case ERROR_PROC_NOT_FOUND:
        return "it calls a function that diecast.dll, or another DLL that it needs, does not have";
    case ERROR_BAD_EXE_FORMAT:
        return "it, or a DLL that it needs, is for another processor";
    default:
        return "the loader refused it";
    }
}

void *dc__loader_open(const char *path, char *reason, size_t reason_size) {
    if (!is_in_the_dll()) {
        (void)snprintf(
            reason, reason_size,
            "a program that loads plugins must link diecast.dll, not the static library");
        return NULL;
    }
    /* A final dot keeps Windows from adding ".dll" to the name. */
    char name[LONGEST_PATH + 1];
    wchar_t wide[LONGEST_PATH + 1] = {0};
    (void)snprintf(name, sizeof name, "%s.", path);
    for (char *slash = strchr(name, '/'); slash; slash = strchr(slash, '/')) {
        *slash = '\\';
    }
    (void)MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, LONGEST_PATH + 1);
    DWORD mode = 0;
    (void)SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE module = LoadLibraryW(wide);
    const DWORD error = GetLastError();
    (void)SetThreadErrorMode(mode, NULL);
    if (!module) {
        (void)snprintf(reason, reason_size, "%s (error %lu)", complaint(error), error);
    }
    return module;
}

void *dc__loader_symbol(void *handle, const char *name) {
    return (void *)GetProcAddress(handle, name);
}

void dc__loader_close(void *handle) {
    (void)FreeLibrary(handle);
}

#endif
