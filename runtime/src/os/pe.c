/* Headers are copied out of the file, since nothing says that they are aligned. */
#include "os/pe.h"

#ifdef _WIN32

#include <stdint.h>
#include <string.h>
#include <windows.h>

enum {
    PAGE = 4096
};

static bool lies_within(uint64_t offset, uint64_t size, size_t length) {
    return offset <= length && size <= length - offset;
}

static bool copy_out(void *out, size_t size, const char *bytes, size_t length, uint64_t offset) {
    return lies_within(offset, size, length) && memcpy(out, bytes + offset, size);
}

/* A writer that sets the file's size first leaves zeros where it has not yet been. */
static bool starts_blank(const char *bytes, size_t length) {
    const size_t size = length < PAGE ? length : PAGE;
    return size > 0 && bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static bool holds_table(const IMAGE_NT_HEADERS *file, const IMAGE_SECTION_HEADER *section) {
    static const int TABLES[] = {IMAGE_DIRECTORY_ENTRY_EXPORT, IMAGE_DIRECTORY_ENTRY_IMPORT,
                                 IMAGE_DIRECTORY_ENTRY_EXCEPTION, IMAGE_DIRECTORY_ENTRY_BASERELOC};
    bool holds = false;
    for (size_t i = 0; i < sizeof TABLES / sizeof TABLES[0]; i++) {
        const IMAGE_DATA_DIRECTORY table = file->OptionalHeader.DataDirectory[TABLES[i]];
        holds = holds || (table.Size > 0 && table.VirtualAddress == section->VirtualAddress);
    }
    return holds;
}

static bool is_written(const char *bytes, size_t length, const IMAGE_NT_HEADERS *file,
                       const IMAGE_SECTION_HEADER *section) {
    if (section->VirtualAddress == 0 ||
        !lies_within(section->PointerToRawData, section->SizeOfRawData, length)) {
        return false;
    }
    const bool is_code = (section->Characteristics & IMAGE_SCN_CNT_CODE) != 0;
    return !(is_code || holds_table(file, section)) ||
           !starts_blank(bytes + section->PointerToRawData, section->SizeOfRawData);
}

/* GNU linkers end the file with symbols, and then with their names, which start with their size. */
static bool has_its_symbols(const char *bytes, size_t length, const IMAGE_FILE_HEADER *header) {
    const uint64_t names =
        header->PointerToSymbolTable + (uint64_t)header->NumberOfSymbols * IMAGE_SIZEOF_SYMBOL;
    uint32_t size = 0;
    return header->PointerToSymbolTable == 0 ||
           (copy_out(&size, sizeof size, bytes, length, names) && size >= sizeof size &&
            lies_within(names, size, length));
}

bool dc__pe_is_whole(const char *bytes, size_t length) {
    IMAGE_DOS_HEADER stub;
    IMAGE_NT_HEADERS file;
    if (!copy_out(&stub, sizeof stub, bytes, length, 0) || stub.e_magic != IMAGE_DOS_SIGNATURE ||
        !copy_out(&file, sizeof file, bytes, length, (uint32_t)stub.e_lfanew) ||
        file.Signature != IMAGE_NT_SIGNATURE ||
        file.OptionalHeader.Magic != IMAGE_NT_OPTIONAL_HDR_MAGIC) {
        return false;
    }
    uint64_t at = (uint32_t)stub.e_lfanew + offsetof(IMAGE_NT_HEADERS, OptionalHeader) +
                  file.FileHeader.SizeOfOptionalHeader;
    for (size_t i = 0; i < file.FileHeader.NumberOfSections; i++) {
        IMAGE_SECTION_HEADER section;
        if (!copy_out(&section, sizeof section, bytes, length, at) ||
            !is_written(bytes, length, &file, &section)) {
            return false;
        }
        at += sizeof section;
    }
    return has_its_symbols(bytes, length, &file.FileHeader);
}

#endif
