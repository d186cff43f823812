#include "export/windows_names.h"

#include <ctype.h>
#include <string.h>

static const char SMALL_MACROS[] =
    " cdecl environ exception_code exception_info far h_addr h_errno hyper interface near pascal"
    " s_addr s_host s_imp s_impno s_lh s_net small ";

/* Of its tens of thousands of names: all single words, and others that a component might have. */
static const char DECLARED[] =
    " AlphaBlend AngleArc Arc ArcTo BITMAP BOOL BYTE Beep BlockInput COORD ChooseColor Chord"
    " ClipCursor CreateEvent DATE DELETE DragObject DrawEdge DrawIcon DrawState DrawText ERROR"
    " Ellipse EndDialog Escape FLOAT FillPath FillRect FlashWindow FloodFill FrameRect GUID"
    " GlobalFlags GlobalSize GradientFill HANDLE HideCaret IN INPUT INT IsChild KillTimer LineTo"
    " LoadImage LocalFlags LocalSize LockFile MSG MessageBox Netbios OUT POINT Pie PlaySound"
    " PolyBezier Polygon Polyline PulseEvent RECT Rectangle ResetEvent RoundRect SIZE SOCKET"
    " SearchPath SendMessage SetEvent SetFocus SetParent SetTimer ShowCursor Sleep SoundSentry"
    " StartPage StrokePath TextOut Travan UUID Unknown WORD accept bind boolean byte connect"
    " listen recv send shutdown socket ";

/* The macros with a capital are too many to list, and so are those from ctl1 to stc32. */
static bool may_be_macro(const char *name) {
    const size_t letters = strspn(name, "abcdefghijklmnopqrstuvwxyz");
    const size_t digits = strspn(name + letters, "0123456789");
    return (isupper((unsigned char)name[0]) && name[1]) ||
           (letters == 3 && digits > 0 && !name[letters + digits]) ||
           cli_words_include(SMALL_MACROS, name);
}

/* The headers that come later use NEAR and FAR, which stand for the small ones. */
static void write_removal(cli_stream *out, const char *name) {
    cli_write(out, "#undef %s\n", name);
    if (strcmp(name, "near") == 0 || strcmp(name, "far") == 0) {
        const char *capitals = name[0] == 'n' ? "NEAR" : "FAR";
        cli_write(out, "#undef %s\n#define %s\n", capitals, capitals);
    }
}

void cli_windows_free_type(cli_stream *out, const char *name, bool has_namespace) {
    const bool is_declared = cli_words_include(DECLARED, name);
    if (!is_declared && !cli_words_include(SMALL_MACROS, name)) {
        return;
    }
    cli_write(out, "\n#ifdef _WIN32 /* <windows.h> has this name too */\n");
    write_removal(out, name);
    if (is_declared) {
        cli_write_raw(out, has_namespace ? "#ifndef __cplusplus\n" : "");
        cli_write(out, "#define %s dc_component_%s\n", name, name);
        cli_write_raw(out, has_namespace ? "#endif\n" : "");
    }
    cli_write_raw(out, "#endif\n");
}

void cli_windows_free_members(cli_stream *out, const cli_namespace *file, const char *const *names,
                              size_t count) {
    bool is_open = false;
    for (size_t i = 0; i < count; i++) {
        const bool is_freed =
            cli_words_include(DECLARED, names[i]) && cli_name_set_has(&file->taken, names[i]);
        if (may_be_macro(names[i]) && !is_freed) {
            cli_write_raw(out, is_open ? "" : "#ifdef _WIN32 /* <windows.h> may define these */\n");
            is_open = true;
            write_removal(out, names[i]);
        }
    }
    cli_write_raw(out, is_open ? "#endif\n" : "");
}
